//! Splits that are stacks.

use std::fs;

use field_data::ndarray::{Array2, Array3, Axis, s};
use field_data::{ErrorKind, FindingKind as Kind, PrepareOptions, Split, SplitOptions, SplitSpec};
use field_data::{TargetTransform, ToTensor, check, check_splits, prepare};

use crate::support::*;
use crate::waves::*;

fn first_and_last() -> SplitOptions {
    keys("u[:, 0],u[:, -1]")
}

#[test]
fn every_container_gives_the_same_rows() {
    let splits = [
        ("waves.npz[1::2, :, ::2]", first_and_last()),
        ("waves.pt[1::2, :, ::2]=3", first_and_last()),
        ("fortran.npy[1::2, :, ::2]", keys("[:, 0],[:, -1]")),
        (
            "(fortran.npy[:, 0],waves.pt:u[:, -1])[1::2, :, ::2]",
            SplitOptions::new().convert(true),
        ),
        (
            "waves.npz:u[1::2, 0, :, ::2],u[1::2, 4, :, ::2]",
            SplitOptions::new().convert(true),
        ),
        ("(waves.npz,waves.pt)[1::2, :, ::2]", first_and_last()),
    ];
    for (split, options) in splits {
        let loaded = load(split, &options);
        assert_eq!(
            loaded.inputs(),
            flat(&u().slice(s![1..;2, 0, .., ..;2])),
            "{split}"
        );
        assert_eq!(
            loaded.targets(),
            flat(&u().slice(s![1..;2, -1, .., ..;2])),
            "{split}"
        );
        assert_eq!(loaded.masks(), Array2::<f32>::ones((3, 16)));
        assert_eq!(loaded.names(), ["row 1", "row 3", "row 5"]);
    }
}

#[cfg(feature = "hdf5")]
#[test]
fn hdf5_and_mat_files_give_the_same_rows() {
    let stacks = [
        ("waves.mat", "u"),
        ("waves.h5", "u"),
        ("waves.h5", "/*/data"),
    ];
    for ((file, name), first) in stacks.into_iter().zip([1, 3, 2]) {
        let options = keys(&format!("({name}+{name})[:, 1],{name}[:, -1]"));
        let split = load(&format!("{file}[{first}::2, 1:, ::3]"), &options);
        let part = |step: isize| u().slice(s![first..;2, step, 1.., ..;3]).to_owned();
        assert_eq!(
            split.inputs(),
            flat(&field_data::ndarray::stack![Axis(3), part(1), part(1)])
        );
        assert_eq!(split.targets(), flat(&part(-1)), "{file}:{name}");
    }
    let options = keys("u[:, :-1],u[:, 1:]").steps_as_fields(true);
    for file in ["waves.mat[1:]", "waves.h5[1:]"] {
        assert_eq!(load(file, &options), load("waves.npz[1:]", &options));
    }
}

#[test]
fn files_that_were_closed_in_between_are_read() {
    let waves = fs::read(fixture("stacks/waves.npz")).unwrap();
    let root = root_with((0..9).map(|file| (format!("{file}.npz"), &waves)));
    let split = load_from(
        root.path(),
        "s/*[4:]",
        &keys("u[:, :2],u[:, 3:]").steps_as_fields(true),
    );
    assert_eq!(
        (split.fields(), &*split.names()[35]),
        (36, "8.npz row 5 step 1")
    );
    assert_eq!(
        split.targets().slice(s![34.., ..]),
        flat(&u().slice(s![5, 3.., .., ..]))
    );
}

#[test]
fn a_group_for_each_sample_is_stacked_in_the_order_of_its_number() {
    let sample = |index| u().index_axis(Axis(0), index).to_tensor();
    let root = stack_of([
        ("10/data", sample(2)),
        ("9/data", sample(1)),
        ("1/data", sample(0)),
        ("1/x", sample(5)),
    ]);
    let split = load_from(root.path(), "s[1:]", &keys("*/data[:, :2],*/data[:, 2]"));
    assert_eq!(split.names(), ["9/data", "10/data"]);
    assert_eq!(split.inputs(), flat(&u().slice(s![1..3, ..2, .., ..])));
    assert_eq!(split.input_shape().unwrap().lengths(), [2, 4, 8]);

    let root = stack_of([("1/data", sample(0)), ("2/data", u().to_tensor())]);
    let report = checked(root.path(), &["s"], &keys("*/data,1/data"));
    assert_found(
        report.findings(),
        &[(Kind::Shape, "2/data is float64 of shape [6, 5, 4, 8]")],
    );
}

#[test]
fn files_that_match_follow_each_other() {
    let waves = fs::read(fixture("stacks/waves.npz")).unwrap();
    let root = root_with([
        ("nu=2.npz", &waves),
        ("nu=1.npz", &waves),
        (".nu=0.npz", &waves),
    ]);
    let split = load_from(root.path(), "s/*.npz[-1:]=2", &first_and_last());
    assert_eq!(split.names(), ["nu=1.npz row 5", "nu=2.npz row 5"]);
    assert_eq!(
        load_from(root.path(), "s/nu=1.npz", &first_and_last()).fields(),
        6
    );

    fs::write(root.path().join("s/nu=3.npz"), &waves[..100]).unwrap();
    let report = checked(root.path(), &["s/*.npz"], &first_and_last());
    assert_found(report.findings(), &[(Kind::Unreadable, "s/*.npz/nu=3.npz")]);
    assert_eq!(report.splits()[0].names().len(), 12);
}

#[test]
fn steps_can_be_fields() {
    let split = load(
        "waves.npz[2:4]",
        &keys("u[:, :-1],u[:, 1:]").steps_as_fields(true),
    );
    assert_eq!(split.names()[5], "row 3 step 1");
    let steps = |steps| {
        u().slice(s![2..4, steps..steps + 4, .., ..])
            .to_shape((8, 32))
            .unwrap()
            .to_owned()
    };
    assert_eq!(split.inputs(), flat(&steps(0)));
    assert_eq!(split.targets(), flat(&steps(1)));
}

#[test]
fn leaks_are_found_between_stacks_of_any_format() {
    let report = checked(
        &fixture("stacks"),
        &["waves.npz[:4]", "waves.pt[3:]"],
        &first_and_last(),
    );
    let leak = "waves.pt[3:]/row 3: input and target equal those of waves.npz[:4]/row 3";
    assert_found(report.findings(), &[(Kind::Leak, leak)]);
    assert!(report.warnings().is_empty());
}

#[test]
fn what_could_hide_a_leak_is_warned_of() {
    let warnings = |splits: &[&str]| {
        let report = checked(
            &fixture("stacks"),
            splits,
            &SplitOptions::new().convert(true),
        );
        assert!(report.passed());
        report.warnings().to_vec()
    };
    let train = "waves.npz:u[:2, 0],u[:2, 1]";
    assert_found(
        &warnings(&[train, "waves.npz:u[1:3, 0],u[1:3, 2]"]),
        &[(Kind::SameInput, "row 1")],
    );
    assert_found(
        &warnings(&[train, "waves.npz:u[:2, 0, ::2],u[:2, 1, ::2]"]),
        &[(Kind::OtherGrid, "2 x 8")],
    );
    assert_found(
        &warnings(&["waves.npz:u,u"]),
        &[(Kind::TargetIsInput, "every")],
    );
}

#[test]
fn an_input_that_all_fields_share_is_no_suspect() {
    let split = |first: f32| {
        let targets = Array2::from_shape_fn((2, 2), |(field, _)| first + field as f32);
        let names = vec!["a".to_owned(), "b".to_owned()];
        Split::from_arrays(names, Array2::zeros((2, 3)), targets, Array2::ones((2, 2))).unwrap()
    };
    let report =
        check_splits(&[("train", &split(1.0)), ("test", &split(2.0))], &options()).unwrap();
    assert_found(
        report.findings(),
        &[(
            Kind::Leak,
            "test/a: input and target equal those of train/b",
        )],
    );
    assert!(report.warnings().is_empty());
}

#[test]
fn a_wrong_array_is_one_finding() {
    let findings = |split, options: SplitOptions| {
        checked(&fixture("stacks"), &[split], &options)
            .findings()
            .to_vec()
    };
    assert_found(
        &findings("waves.npz=6", keys("u,p")),
        &[(Kind::MissingArray, "the file holds u [6, 5, 4, 8]")],
    );
    assert_found(
        &findings("waves.npz", keys("u,velocity").convert(false)),
        &[(Kind::DType, "float64")],
    );
    assert_found(
        &findings("waves.npz", keys("u[1:],u")),
        &[(Kind::Shape, "must start with [6]")],
    );
    assert_found(
        &findings("waves.npz", keys("u[:, 0],u").points(160)),
        &[(Kind::Shape, "160 elements")],
    );
    assert_found(
        &findings("waves.npz[:9]=9", keys("u,velocity")),
        &[(Kind::Count, "found 6")],
    );
    assert_found(
        &findings("waves.npz[9:]", keys("u,velocity")),
        &[(Kind::Count, "no fields")],
    );
}

#[test]
fn a_bad_value_is_found_in_its_row() {
    let mut bad = u();
    (bad[[2, 0, 1, 3]], bad[[4, 4, 0, 0]]) = (f64::NAN, -1e39);
    let root = stack_of([("u", bad.to_tensor())]);
    let expected = [
        (Kind::NonFinite, "row 2: u[:, 0][11]: NaN"),
        (
            Kind::NonFinite,
            "row 4: u[:, -1][0]: -1e39 is beyond the range of float32",
        ),
    ];
    assert_found(
        checked(root.path(), &["s[1:]"], &first_and_last()).findings(),
        &expected,
    );
}

#[test]
fn a_damaged_stack_never_loads_with_other_values() {
    let sound = load("waves.npz[:2]", &first_and_last());
    for bytes in damaged(&fs::read(fixture("stacks/waves.npz")).unwrap(), 100) {
        let root = root_with([("f", bytes)]);
        if let Ok(split) = Split::load(root.path(), &SplitSpec::new("s/f[:2]"), &first_and_last()) {
            assert_eq!(split, sound);
        }
    }
}

#[test]
fn impossible_stacks_are_errors() {
    let run = |split| {
        check(
            fixture("stacks"),
            &[SplitSpec::new(split)],
            &first_and_last(),
        )
    };
    assert_fails(
        run("absent.npz[:2]"),
        ErrorKind::Io,
        "absent.npz: the split is missing",
    );
    assert_fails(run("waves.npz,absent.npy"), ErrorKind::Io, "absent.npy");
    assert_fails(run("*.absent"), ErrorKind::Io, "no file matches");
    assert_fails(
        run("waves.npz:u"),
        ErrorKind::InvalidArgument,
        "INPUT,TARGET",
    );
    assert_fails(
        run("waves.npz[:, :, :, 0]"),
        ErrorKind::InvalidArgument,
        "more indices",
    );
    assert_fails(
        run("../splits/train[:2]"),
        ErrorKind::InvalidArgument,
        "folder",
    );
}

#[test]
fn preparing_many_blocks_equals_loading() {
    let noise: Array3<f64> = noise(1, 75, 4096)
        .into_shape_with_order((75, 64, 64))
        .unwrap();
    let root = stack_of([("u", noise.to_tensor())]);
    let (files, spec) = (keys("u[:-1:2, ::3],u[1::2]"), SplitSpec::new("s"));
    let (out, options) = (
        root.path().join("out"),
        PrepareOptions::new().split_options(files),
    );
    on_any_threads(|| {
        assert!(
            prepare(root.path(), &spec, &out, &options)
                .unwrap()
                .passed()
        );
        fs::read(&out).unwrap()
    });
    let (split, targets) = (
        Split::open(&out).unwrap(),
        flat(&noise.slice(s![1..;2, .., ..])),
    );
    assert_eq!(split.inputs(), flat(&noise.slice(s![..-1;2, ..;3, ..])));
    assert_eq!(split.targets(), targets);
    assert_eq!(
        TargetTransform::open(&out).unwrap(),
        TargetTransform::fit(&targets).unwrap()
    );

    let over_the_input = prepare(root.path(), &spec, root.path().join("s"), &options);
    assert_fails(over_the_input, ErrorKind::InvalidArgument, "is an input");
}
