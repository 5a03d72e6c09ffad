//! Checking and loading splits.

use std::ops::ControlFlow;
use std::path::Path;

use field_data::ndarray::{Array2, array};
use field_data::{
    CheckReport, ErrorKind, Finding, FindingKind as Kind, Monitor, Split, SplitOptions, SplitSpec,
    check,
};
use serde_json::json;

use crate::support::*;

fn report(root: &Path, splits: &[&str], options: &SplitOptions) -> CheckReport {
    let splits: Vec<SplitSpec> = splits.iter().map(|split| split.parse().unwrap()).collect();
    on_any_threads(|| check(root, &splits, options).unwrap())
}

fn places(findings: &[Finding]) -> Vec<(Kind, &str, &str, Option<usize>)> {
    (findings.iter())
        .map(|found| {
            (
                found.kind(),
                found.file().unwrap_or(""),
                found.array().unwrap_or(""),
                found.index(),
            )
        })
        .collect()
}

#[test]
fn loads_either_byte_order_and_ignores_other_arrays() {
    let split = on_any_threads(train);
    let table = |value: fn((usize, usize)) -> usize| {
        Array2::from_shape_fn((3, POINTS), |at| value(at) as f32)
    };
    assert_eq!(split.names(), ["a.npz", "b.npz", "c.npz"]);
    assert_eq!(split.inputs(), table(|(field, point)| point + field));
    assert_eq!(split.targets(), table(|(field, point)| point * (field + 1)));
    assert_eq!(split.masks(), table(|(_, point)| point % 2));
    assert!(split.warnings().is_empty());
}

#[test]
fn reports_every_bad_array_once_and_in_order() {
    let report = report(&fixture("splits"), &["bad=4"], &options());
    assert!(!report.passed() && !report.has_unreadable());
    let expected = [
        (Kind::Count, "", "", None),
        (Kind::DType, "dtype.npz", "init_value", None),
        (Kind::DType, "dtype.npz", "last_value", None),
        (Kind::MaskValues, "mask.npz", "sparse_mask", Some(4)),
        (Kind::MissingArray, "missing.npz", "last_value", None),
        (Kind::NonFinite, "nan.npz", "init_value", Some(8)),
        (Kind::NonFinite, "nan.npz", "sparse_mask", Some(0)),
        (Kind::Shape, "shape.npz", "last_value", None),
    ];
    assert_eq!(places(report.findings()), expected);
    assert_eq!(
        report.findings()[5].to_string(),
        "bad/nan.npz: init_value[8]: NaN is not finite"
    );
}

#[test]
fn any_mask_still_wants_finite_values() {
    let report = report(&fixture("splits"), &["bad"], &options().any_mask(true));
    let mut of_masks = places(report.findings());
    of_masks.retain(|place| place.2 == "sparse_mask");
    assert_eq!(
        of_masks,
        [(Kind::NonFinite, "nan.npz", "sparse_mask", Some(0))]
    );
}

#[test]
fn loading_bad_data_fails_with_the_whole_report() {
    let error = Split::load(fixture("splits"), &SplitSpec::new("bad"), &options()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::FailedCheck);
    assert!(error.to_string().ends_with("and 2 more"), "{error}");
    assert_eq!(
        error.report(),
        Some(&report(&fixture("splits"), &["bad"], &options()))
    );
}

#[test]
fn a_leak_is_found_despite_compression_and_a_negative_zero() {
    let document = json!(report(&fixture("splits"), &["train=3", "test"], &options()));
    let leak = json!({
        "kind": "leak", "split": "test", "file": "leaked.npz", "same_as": "train/b.npz",
        "message": "input and target equal those of train/b.npz",
    });
    assert_eq!(document["passed"], false);
    assert_eq!(document["findings"], json!([leak]));
    assert_eq!(
        document["splits"]["test"],
        json!({"count": 2, "names": ["fresh.npz", "leaked.npz"]})
    );
}

#[test]
fn a_bad_file_is_no_leak_but_can_be_the_source_of_one() {
    let leaks = |splits| {
        let report = report(&fixture("splits"), splits, &options());
        let originals = report.findings().iter().filter_map(Finding::same_as);
        originals.map(str::to_owned).collect::<Vec<_>>()
    };
    assert!(leaks(&["train", "bad"]).is_empty());
    assert_eq!(
        leaks(&["bad", "train", "test"]),
        ["bad/mask.npz", "bad/mask.npz"]
    );
}

#[test]
fn warnings_do_not_fail() {
    let report = report(&fixture("splits"), &["odd"], &options());
    assert!(report.passed());
    let expected = [
        (Kind::NameOrder, "", "", None),
        (Kind::EmptyMask, "f10.npz", "sparse_mask", None),
        (Kind::Duplicate, "f8.npz", "", None),
        (Kind::ZeroTarget, "f9.npz", "last_value", None),
    ];
    assert_eq!(places(report.warnings()), expected);
    assert_eq!(report.warnings()[2].same_as(), Some("odd/f10.npz"));
}

#[test]
fn files_are_in_code_point_order_without_litter() {
    let fields = [
        "T3.NPZ", "s-1.npz", "s1.npz", "s10.npz", "s2.npz", "s_1.npz", "é.npz",
    ];
    let names = fields
        .into_iter()
        .rev()
        .chain(["._s1.npz", "notes.txt", "npz"]);
    let root = root_with(names.map(|name| (name, bytes_of("train/a.npz"))));
    assert_eq!(
        report(root.path(), &["s"], &options()).splits()[0].names(),
        fields
    );
}

#[test]
fn only_numbers_make_a_name_order_warning() {
    let warns = |names: &[&str]| {
        let root = root_with(names.iter().map(|name| (format!("{name}.npz"), [])));
        !report(root.path(), &["s"], &options())
            .warnings()
            .is_empty()
    };
    assert!(warns(&["r1_s10", "r1_s9"]));
    assert!(!warns(&["s-1", "s1", "s2", "t"]));
    assert!(!warns(&["s009", "s010", "s10"]));
}

#[test]
fn other_data_is_converted_only_on_request() {
    let foreign = options().keys("u", "v", None);
    assert_eq!(
        report(&fixture("splits"), &["foreign"], &foreign)
            .findings()
            .len(),
        4
    );

    let converting = foreign.convert(true);
    let split = Split::load(fixture("splits"), &SplitSpec::new("foreign"), &converting).unwrap();
    let inputs = array![
        [0., 3., 6., 1., 4., 7., 2., 5., 8.],
        [0., 0., 0., 0., 0., 0., 0., 1., 1.]
    ];
    assert_eq!(split.inputs(), inputs);
    assert_eq!(
        (split.targets()[[0, 1]], split.targets()[[1, 1]]),
        (0.1, 0.5)
    );
    assert_eq!(split.masks(), Array2::<f32>::ones((2, POINTS)));

    let refused = report(&fixture("splits"), &["unconvertible"], &converting);
    let expected = [
        (Kind::DType, "f.npz", "u", None),
        (Kind::NonFinite, "f.npz", "v", Some(0)),
    ];
    assert_eq!(places(refused.findings()), expected);
}

#[test]
fn an_empty_split_is_a_finding_even_if_expected() {
    let root = root_with([("notes.txt", "")]);
    for split in ["s", "s=0"] {
        assert_eq!(
            places(report(root.path(), &[split], &options()).findings()),
            [(Kind::Count, "", "", None)]
        );
    }
}

#[test]
fn impossible_requests_are_errors() {
    let run = |names: &[&str], options: SplitOptions| {
        let splits: Vec<_> = names.iter().copied().map(SplitSpec::new).collect();
        check(fixture("splits"), &splits, &options)
    };
    assert_fails(
        run(&["absent"], options()),
        ErrorKind::Io,
        "absent: the split is missing",
    );
    assert_fails(
        run(&["train", "train"], options()),
        ErrorKind::InvalidArgument,
        "twice",
    );
    assert_fails(run(&[], options()), ErrorKind::InvalidArgument, "no split");
    assert_fails(
        run(&["train"], options().points(0)),
        ErrorKind::InvalidArgument,
        "points",
    );
    assert_fails(
        "train=many".parse::<SplitSpec>(),
        ErrorKind::InvalidArgument,
        "many",
    );

    let cancelling = options().monitor(Monitor::new(|_| ControlFlow::Break(())));
    assert_fails(
        run(&["train"], cancelling),
        ErrorKind::Cancelled,
        "cancelled",
    );
}

#[test]
fn own_arrays_are_validated() {
    let make = |names: &[&str], targets: Array2<f32>| {
        let names = names.iter().map(|&name| name.to_owned()).collect();
        Split::from_arrays(names, Array2::zeros((2, 2)), targets, Array2::ones((2, 2)))
    };
    let transposed = array![[1.0, 2.0], [3.0, 4.0]].reversed_axes();
    assert_eq!(
        make(&["a", "b"], transposed)
            .unwrap()
            .targets()
            .as_slice()
            .unwrap(),
        [1.0, 3.0, 2.0, 4.0]
    );
    assert_fails(
        make(&["a"], Array2::zeros((2, 2))),
        ErrorKind::InvalidArgument,
        "shape",
    );
    let holed = array![[1.0, 2.0], [f32::NAN, 4.0]];
    assert_fails(
        make(&["a", "b"], holed),
        ErrorKind::FailedCheck,
        "targets: point 0 of field 1",
    );
}
