//! Each documented limit.

use field_data::ErrorKind::LimitExceeded;
use field_data::{BalancedSchedule, Monitor, SplitSpec, check, coordinate_features, tune_queries};

use crate::support::*;

#[test]
fn too_many_features() {
    assert_fails(coordinate_features(1 << 15, 0), LimitExceeded, "limit");
    assert_fails(
        coordinate_features(usize::MAX, usize::MAX),
        LimitExceeded,
        "limit",
    );
}

#[test]
fn too_many_fields() {
    assert_fails(
        BalancedSchedule::new((1 << 30) + 1, 1, 1, 0),
        LimitExceeded,
        "fields",
    );
}

#[test]
fn more_than_memory_holds() {
    assert_fails(
        tune_queries(1 << 31, 1 << 31, 1 << 60, 0),
        LimitExceeded,
        "memory",
    );
    let absurd = options().points(1 << 60);
    assert_fails(
        check(fixture("splits"), &[SplitSpec::new("train")], &absurd),
        LimitExceeded,
        "memory",
    );
}

#[test]
fn too_large_an_output() {
    let folder = tempfile::tempdir().unwrap();
    let schedule = BalancedSchedule::new(10, 10, 100, 0).unwrap();
    let saved = schedule.save_epochs(
        folder.path().join("out"),
        0,
        usize::MAX,
        &Monitor::default(),
    );
    assert_fails(saved, LimitExceeded, "bytes in an output file");
}
