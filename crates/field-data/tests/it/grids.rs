//! Grids, channels, and NaN outside a mask.

use std::fs::{self, File};
use std::path::Path;

use field_data::ErrorKind::{InvalidArgument, Malformed};
use field_data::ndarray::{Array3, ArrayD, array, s};
use field_data::{ArrayPath, FieldShape, FindingKind as Kind, Normalisation, Normaliser};
use field_data::{
    PrepareOptions, Split, SplitOptions, SplitSpec, TargetTransform, ToTensor, prepare,
};
use tempfile::TempDir;

use crate::support::*;
use crate::waves::*;

/// A root whose folder `s` has a file for each pair of shapes, with the arrays `a` and `u`.
fn folder_of(shapes: &[[&[usize]; 2]]) -> TempDir {
    let root = tempfile::tempdir().unwrap();
    fs::create_dir(root.path().join("s")).unwrap();
    for (index, shapes) in shapes.iter().enumerate() {
        let file = File::create(root.path().join(format!("s/f{index}.npz"))).unwrap();
        let mut writer = ndarray_npy::NpzWriter::new(file);
        for ((name, shape), value) in ["a", "u"].into_iter().zip(shapes).zip([0, index + 1]) {
            writer
                .add_array(name, &ArrayD::from_elem(*shape, value as f32))
                .unwrap();
        }
        writer.finish().unwrap();
    }
    root
}

fn shapes(split: &Split) -> [String; 2] {
    [split.input_shape(), split.target_shape()].map(|shape| shape.unwrap().to_string())
}

#[test]
fn a_transposed_file_is_a_finding_even_if_it_comes_first() {
    let (wide, tall): (&[usize], &[usize]) = (&[2, 8], &[8, 2]);
    let root = folder_of(&[
        [wide, tall],
        [wide, wide],
        [&[16], &[1, 2, 8]],
        [tall, wide],
    ]);
    let report = checked(root.path(), &["s"], &keys("a,u").points(16));
    assert_found(
        report.findings(),
        &[
            (Kind::Shape, "f0.npz: u: the shape [8, 2]"),
            (Kind::Shape, "f3.npz: a"),
        ],
    );
}

#[test]
fn transposed_stacks_are_findings() {
    let wide = Array3::<f32>::ones((3, 2, 8));
    let root = stack_of([
        ("wide", wide.to_tensor()),
        ("tall", Array3::<f32>::ones((3, 8, 2)).to_tensor()),
    ]);
    for options in [keys("tall,wide"), keys("tall+tall,wide")] {
        assert_found(
            checked(root.path(), &["s"], &options).findings(),
            &[(Kind::Shape, "does not fit")],
        );
    }
    assert!(checked(root.path(), &["s"], &keys("tall,wide").input_points(16)).passed());
}

#[test]
fn a_stack_in_a_folder_is_named_as_one() {
    let root = folder_of(&[[&[5, 4, 4], &[5, 4, 4]]]);
    for points in [16, 80, 4096] {
        let report = checked(root.path(), &["s"], &keys("a,u").points(points));
        assert_found(report.warnings(), &[(Kind::Stacked, "a stack of 5 fields")]);
    }
}

#[test]
fn flat_files_have_no_shape_unless_it_is_given() {
    let root = folder_of(&[[&[6], &[6]], [&[6], &[6]]]);
    assert_eq!(
        load_from(root.path(), "s", &keys("a,u").points(6)).target_shape(),
        None
    );
    let shaped = keys("a,u").convert(false).shape([2, 3]);
    assert_eq!(
        shapes(&load_from(root.path(), "s", &shaped)),
        ["2 x 3", "2 x 3"]
    );
}

#[test]
fn inputs_of_another_size_are_taken_on_request() {
    let root = folder_of(&[[&[4], &[3, 4]], [&[4], &[3, 4]]]);
    assert!(!checked(root.path(), &["s"], &keys("a,u").points(12)).passed());
    let split = load_from(root.path(), "s", &keys("a,u").points(12).input_points(4));
    assert_eq!(shapes(&split), ["4", "3 x 4"]);
}

#[test]
fn the_channel_axis_is_found_in_input_and_target() {
    let cases = [
        (
            keys("u[:, :2],u[:, 2:]").channel_axis(1),
            ["2 channels x 4 x 8", "3 channels x 4 x 8"],
        ),
        (
            keys("u[:, 0],u[:, 1:]").channel_axis(1),
            ["4 x 8", "4 channels x 4 x 8"],
        ),
        (
            keys("velocity[:, 0],u[:, 1]").channel_axis(-1),
            ["4 x 8 x 2 channels", "4 x 8"],
        ),
        (
            keys("u[:, 0],velocity").channel_axis(-1),
            ["4 x 8", "5 x 4 x 8 x 2 channels"],
        ),
        (
            keys("(u+velocity)[:, 0],velocity[:, 1]"),
            ["4 x 8 x 3 channels", "4 x 8 x 2 channels"],
        ),
    ];
    for (options, expected) in cases {
        assert_eq!(shapes(&load("waves.npz", &options)), expected);
    }
    for axis in [0, 4, -4] {
        let loaded = Split::load(
            fixture("stacks"),
            &SplitSpec::new("waves.npz"),
            &keys("u,u").channel_axis(axis),
        );
        assert_fails(loaded, InvalidArgument, "axis");
    }
}

#[test]
fn coordinates_equal_numpys_on_any_grid() {
    for (grid, expected) in from_python::<Vec<(Vec<usize>, Vec<f32>)>>("coordinates") {
        let shape = FieldShape::new([&grid[..], &[1, 7]].concat()).unwrap();
        let features = shape
            .with_channel_axis(grid.len() + 1)
            .unwrap()
            .coordinate_features(1)
            .unwrap();
        assert_eq!(
            (features.ncols(), features.as_slice().unwrap()),
            (3 * grid.len(), &expected[..])
        );
    }
}

fn prepared(split: &str, out: &Path, options: PrepareOptions) -> field_data::Result<()> {
    let options = options.split_options(keys("u[:, :2],u[:, 2:]").channel_axis(1));
    assert!(prepare(fixture("stacks"), &SplitSpec::new(split), out, &options)?.passed());
    Ok(())
}

#[test]
fn a_prepared_split_keeps_its_shapes() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("out");
    prepared("waves.npz", &out, PrepareOptions::new().fourier_order(1)).unwrap();
    assert_eq!(
        shapes(&Split::open(&out).unwrap()),
        ["2 channels x 4 x 8", "3 channels x 4 x 8"]
    );

    let read = |name| ArrayPath::new(&out).name(name).read();
    assert_eq!(read("coordinates").unwrap().shape(), [32, 6]);
    assert_eq!(read("targets").unwrap().shape(), [6, 96]);
    let part = read("targets[1:, 2, :, ::4]").unwrap();
    assert_eq!(
        *part.values::<f32>().unwrap(),
        *flat(&u().slice(s![1.., 4, .., ..;4])).as_slice().unwrap()
    );
    assert_eq!(
        shapes(&load_from(
            folder.path(),
            "out",
            &keys("inputs,targets,masks")
        ))[0],
        "2 channels x 4 x 8"
    );

    let mut bytes = fs::read(&out).unwrap();
    let in_the_targets = bytes.len() - 768 - 2304 - 1;
    bytes[in_the_targets] ^= 1;
    fs::write(&out, bytes).unwrap();
    assert_fails(read("targets[0]"), Malformed, "targets is damaged");
}

#[test]
fn a_transform_serves_only_its_own_grid() {
    let folder = tempfile::tempdir().unwrap();
    let (train, out) = (folder.path().join("train"), folder.path().join("out"));
    prepared("waves.npz[..., ::2, :]", &train, PrepareOptions::new()).unwrap();
    let given = || PrepareOptions::new().transform_from(&train).unwrap();
    assert_fails(
        prepared("waves.npz[..., ::2]", &out, given()),
        InvalidArgument,
        "grid",
    );

    TargetTransform::open(&train).unwrap().save(&out).unwrap();
    let transform = TargetTransform::open(&out).unwrap();
    let mut fields = ArrayD::zeros(&[7, 3, 2, 8][..]);
    transform.invert(&mut fields).unwrap();
    assert!(fields.slice(s![6, .., .., ..]).iter().eq(transform.mean()));
    assert_fails(
        transform.apply(&mut ArrayD::zeros(&[7, 3, 4, 4][..])),
        InvalidArgument,
        "grid",
    );
}

#[test]
fn nan_outside_the_mask_is_allowed_on_request() {
    let nan = f32::NAN;
    let u = array![[1.0, nan, 10.0], [5.0, nan, 14.0]];
    let root = stack_of([
        ("u", u.to_tensor()),
        ("inside", [1, 0, 1].to_tensor()),
        ("wrong", [0, 1, 1].to_tensor()),
    ]);
    assert!(!checked(root.path(), &["s"], &keys("u,u,inside")).passed());
    assert!(
        !checked(
            root.path(),
            &["s"],
            &keys("u,u,wrong").nan_outside_mask(true)
        )
        .passed()
    );

    for list in ["u+u,u,inside", "u+u,u"] {
        let split = load_from(root.path(), "s", &keys(list).nan_outside_mask(true));
        assert_eq!(split.targets(), array![[1.0, 0.0, 10.0], [5.0, 0.0, 14.0]]);
        assert_eq!(split.masks(), array![[1.0, 0.0, 1.0], [1.0, 0.0, 1.0]]);
        assert_found(split.warnings(), &[(Kind::MaskedNan, "1 value")]);
        // With the zeros, these would be 1.63 and 7.
        assert_eq!(TargetTransform::fit_split(&split).unwrap().std(), 2.0);
        let normaliser = Normaliser::fit_inputs(&split, Normalisation::MinMax).unwrap();
        assert!(normaliser.offset().iter().eq(&[7.5; 2]));
    }
}

#[test]
fn a_target_of_nothing_but_nan_is_no_domain() {
    let root = stack_of([
        ("a", array![[1.0], [2.0]].to_tensor()),
        ("u", array![[1.0], [f64::NAN]].to_tensor()),
    ]);
    let report = checked(root.path(), &["s"], &keys("a,u").nan_outside_mask(true));
    assert_found(report.findings(), &[(Kind::NonFinite, "row 1")]);
}

#[test]
fn one_mask_serves_all_channels() {
    let u = Array3::<f32>::ones((3, 2, 2));
    let root = stack_of([
        ("u", u.to_tensor()),
        ("mask", array![[1, 0], [0, 1], [1, 1]].to_tensor()),
    ]);
    let masks = |options: SplitOptions| {
        load_from(root.path(), "s", &options)
            .masks()
            .row(1)
            .to_vec()
    };
    assert_eq!(
        masks(keys("u,u,mask").channel_axis(1)),
        [0.0, 1.0, 0.0, 1.0]
    );
    assert_eq!(
        masks(keys("u,u,mask").channel_axis(2)),
        [0.0, 0.0, 1.0, 1.0]
    );
}
