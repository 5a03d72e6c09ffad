//! Names with slices, against ndarray's own slicing.

use field_data::ErrorKind::{FailedCheck, InvalidArgument, NotFound};
use field_data::ndarray::{ArrayD, Axis, Slice, concatenate, s};
use field_data::{ArrayPath, Generator, Result, ToTensor};

use crate::support::*;
use crate::waves::*;

fn read(text: &str) -> Result<ArrayD<f64>> {
    let tensor = ArrayPath::locate(fixture("stacks").join(text)).read()?;
    Ok(ArrayD::from_shape_vec(tensor.shape().to_vec(), tensor.to_f64()?.into_owned()).unwrap())
}

#[test]
fn random_slices_equal_ndarrays() {
    let mut generator = Generator::new(5);
    let mut draw = |end: usize| generator.integers(0..end as i64).unwrap() as usize;
    for file in ["waves.npz:u", "fortran.npy", "waves.pt:u"].repeat(40) {
        let (mut expected, mut text) = (u().into_dyn(), file.to_owned());
        for _ in 0..2 {
            let mut indices = Vec::new();
            for axis in (0..expected.ndim()).rev() {
                let len = expected.shape()[axis];
                let start = draw(len);
                let (stop, step) = (start + 1 + draw(len - start), 1 + draw(3));
                if draw(5) == 0 {
                    expected.index_axis_inplace(Axis(axis), start);
                    indices.insert(0, format!("-{}", len - start));
                } else {
                    expected.slice_axis_inplace(
                        Axis(axis),
                        Slice::from(start..stop).step_by(step as isize),
                    );
                    indices.insert(0, format!("{start}:{stop}:{step}"));
                }
            }
            text += &format!("[{}]", indices.join(", "));
        }
        assert_eq!(read(&text).unwrap(), expected, "{text}");
    }
}

#[test]
fn bounds_and_dots_are_numpys() {
    assert_eq!(
        read("waves.npz:u[-2:99, ..., :-7]").unwrap(),
        u().slice(s![4.., .., .., ..1]).into_dyn()
    );
    assert_eq!(read("waves.npz:u[4:2]").unwrap().shape(), [0, 5, 4, 8]);
    assert_eq!(read("waves.npz:u[0, 0][None]").unwrap().shape(), [1, 4, 8]);
}

#[test]
fn the_last_axis_can_come_first() {
    let part = read("waves.npz:u[1:, 2].T[1::3, :, -2:]").unwrap();
    let transposed = u().slice_move(s![1.., 2, .., ..]).reversed_axes();
    assert_eq!(part, transposed.slice(s![1..;3, .., -2..]).into_dyn());
    let split = load("waves.npz:u.T[:-1],u.T[1:]", &keys("u,u"));
    assert_eq!(split.targets(), flat(&u().t().slice(s![1.., .., .., ..])));
}

#[test]
fn arrays_join_as_channels() {
    let joined = concatenate![Axis(4), u().insert_axis(Axis(4)), velocity()];
    assert_eq!(
        read("waves.npz:u+velocity").unwrap(),
        joined.view().into_dyn()
    );
    let part = read("waves.npz:(u + velocity)[1::2, -1, :, ::3, ::2]").unwrap();
    assert_eq!(part, joined.slice(s![1..;2, -1, .., ..;3, ..;2]).into_dyn());
    assert_fails(
        read("waves.npz:u[:5]+velocity"),
        FailedCheck,
        "cannot be joined",
    );
}

#[test]
fn a_name_that_the_file_has_is_taken_as_it_is() {
    let root = stack_of([
        ("a", [1, 2].to_tensor()),
        ("a[0]", [3].to_tensor()),
        ("a+a", [4].to_tensor()),
    ]);
    for (name, value) in [("a[0]", 3), ("a+a", 4), ("a[1:]", 2)] {
        let array = ArrayPath::locate(root.path().join(format!("s:{name}")));
        assert_eq!(*array.read().unwrap().values::<i32>().unwrap(), [value]);
    }
}

#[test]
fn impossible_slices_are_named() {
    let cases = [
        ("u[6]", "out of range"),
        ("u[::0]", "step"),
        ("u[::-1]", "step"),
        ("u[0, 0, 0, 0, 0]", "more indices"),
        ("u[n:]", "\"n\" is no index"),
        ("u[..., 0, ...]", "one `...`"),
        ("u[99999999999999999999]", "no index"),
    ];
    for (name, words) in cases {
        assert_fails(read(&format!("waves.npz:{name}")), InvalidArgument, words);
    }
    assert_fails(
        read("waves.npz:*/data"),
        NotFound,
        "the file holds u, velocity",
    );
}
