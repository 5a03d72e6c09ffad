//! The files that the crate writes. Those in `fixtures/v1` came from NumPy and must open for ever.

use std::fs;
use std::ops::ControlFlow;
use std::path::Path;

use core_tensor::{SafetensorsWriter, Tensor, TensorFile};
use field_data::ndarray::array;
use field_data::{
    BalancedSchedule, ErrorKind, Monitor, PrepareOptions, Queries, Split, SplitSpec,
    TargetTransform, prepare,
};

use crate::support::*;

fn preparing() -> PrepareOptions {
    PrepareOptions::new().split_options(options())
}

#[track_caller]
fn assert_same_tensors(path: &Path, version_1: &str) {
    let [found, expected] = [path, &fixture(version_1)].map(|path| TensorFile::open(path).unwrap());
    assert!(found.names().eq(expected.names()));
    assert_eq!(found.metadata("version"), Some("1"));
    for name in expected.names() {
        assert!(
            found
                .read(name)
                .unwrap()
                .is_identical(&expected.read(name).unwrap()),
            "{name}"
        );
    }
}

#[test]
fn version_1_opens() {
    let split = Split::open(fixture("v1/prepared.safetensors")).unwrap();
    assert_eq!(split, train());
    let fitted = TargetTransform::fit(&split.targets()).unwrap();
    for name in ["v1/prepared.safetensors", "v1/transform.safetensors"] {
        assert_eq!(TargetTransform::open(fixture(name)).unwrap(), fitted);
    }
    let queries = Queries::open(fixture("v1/queries.safetensors")).unwrap();
    let second = BalancedSchedule::new(3, POINTS, 7, 42)
        .unwrap()
        .epoch(1)
        .unwrap();
    assert_eq!(queries.batches(7).nth(1), second.batches(7).next());
}

#[test]
fn outputs_equal_numpys() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new/out.safetensors");
    let report = prepare(
        fixture("splits"),
        &SplitSpec::new("train"),
        &path,
        &preparing().fourier_order(1),
    )
    .unwrap();
    assert_same_tensors(&path, "v1/prepared.safetensors");
    assert_eq!(Split::open(&path).unwrap().names(), report.names());

    report.transform().unwrap().save(&path).unwrap();
    assert_same_tensors(&path, "v1/transform.safetensors");

    let schedule = BalancedSchedule::new(3, POINTS, 7, 42).unwrap();
    on_any_threads(|| {
        schedule
            .save_epochs(&path, 0, 2, &Monitor::default())
            .unwrap();
        fs::read(&path).unwrap()
    });
    assert_same_tensors(&path, "v1/queries.safetensors");
}

#[test]
fn preparing_many_blocks_equals_loading() {
    let sources = ["train/a.npz", "train/c.npz", "test/fresh.npz"].map(bytes_of);
    let root = root_with(
        (0..200).map(|index| (format!("{index:03}.npz"), &sources[index * index % 7 % 3])),
    );
    let (split, path) = (SplitSpec::new("s"), root.path().join("out"));
    on_any_threads(|| {
        prepare(root.path(), &split, &path, &preparing()).unwrap();
        fs::read(&path).unwrap()
    });
    let loaded = Split::load(root.path(), &split, &options()).unwrap();
    assert_eq!(Split::open(&path).unwrap(), loaded);
    assert_eq!(
        TargetTransform::open(&path).unwrap(),
        TargetTransform::fit(&loaded.targets()).unwrap()
    );
}

#[test]
fn one_field_needs_a_given_transform() {
    let root = root_with([("a.npz", bytes_of("train/a.npz"))]);
    let path = root.path().join("out");
    let run = |options: PrepareOptions| prepare(root.path(), &SplitSpec::new("s"), &path, &options);
    assert_fails(run(preparing()), ErrorKind::FailedCheck, "deviation is 0");
    assert!(!path.exists());

    let given = TargetTransform::open(fixture("v1/transform.safetensors")).unwrap();
    run(preparing().transform(given.clone())).unwrap();
    assert_eq!(TargetTransform::open(&path).unwrap(), given);
}

#[test]
fn a_failed_run_leaves_the_earlier_file_alone() {
    let root = root_with([("out", "earlier")]);
    let path = root.path().join("s/out");
    let run = |split, options| prepare(fixture("splits"), &SplitSpec::new(split), &path, &options);
    let report = run("bad", preparing()).unwrap();
    assert!(!report.passed() && report.transform().is_none());

    let other = TargetTransform::new(array![0.0], 1.0).unwrap();
    assert_fails(
        run("train", preparing().transform(other)),
        ErrorKind::InvalidArgument,
        "1 points, not 9",
    );
    let oblong = PrepareOptions::new()
        .split_options(options().points(8))
        .fourier_order(0);
    assert_fails(run("train", oblong), ErrorKind::InvalidArgument, "square");
    let cancelling = Monitor::new(|_| ControlFlow::Break(()));
    let schedule = BalancedSchedule::new(3, 4, 5, 0).unwrap();
    assert_fails(
        schedule.save_epochs(&path, 0, 9, &cancelling),
        ErrorKind::Cancelled,
        "cancelled",
    );

    assert_eq!(fs::read_to_string(&path).unwrap(), "earlier");
    assert_eq!(fs::read_dir(root.path().join("s")).unwrap().count(), 1);
}

#[test]
fn a_transform_file_is_validated() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("transform");
    let open = |std: Tensor, key: &str, value: &str| {
        let writer = SafetensorsWriter::new().tensor("target_mean", Tensor::from(vec![1f32]));
        writer
            .tensor("target_std", std)
            .metadata(key, value)
            .save(&path)
            .unwrap();
        TargetTransform::open(&path)
    };
    assert_eq!(
        open(Tensor::scalar(2.0), "author", "a user").unwrap().std(),
        2.0
    );
    assert_fails(
        open(Tensor::scalar(2.0), "version", "3"),
        ErrorKind::Unsupported,
        "version 3",
    );
    assert_fails(
        open(Tensor::scalar(0.0), "version", "1"),
        ErrorKind::Malformed,
        "deviation is 0",
    );
    assert_fails(
        open(Tensor::scalar(2), "version", "1"),
        ErrorKind::Malformed,
        "target_std",
    );
}
