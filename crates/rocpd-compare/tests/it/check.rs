//! Each kind of fault that a check finds.

use rocpd_compare::FindingKind::*;
use rocpd_compare::{
    CheckOptions, CopyDirection, Dispatch, ErrorKind, Field, MemoryCopy, Process, Profile,
    ReadOptions, check,
};
use serde_json::json;

use crate::support::*;

fn of(records: &[(u64, u64, u64)]) -> Profile {
    let dispatch = |&(id, start, end): &_| Dispatch::new(id, "k", start, end);
    profile([Process::new(records.iter().map(dispatch))])
}

#[test]
fn lone_ids_are_found_on_both_sides() {
    let found = faults(&of(&[(3, 5, 6), (1, 1, 2)]), &of(&[(2, 3, 4), (3, 5, 6)]));
    assert_eq!(found, [(OnlyLeft, Some(1)), (OnlyRight, Some(2))]);
}

#[test]
fn only_the_first_record_of_an_id_takes_part() {
    let left = of(&[(1, 1, 2), (2, 3, 4), (1, 9, 0), (1, 7, 8)]);
    let right = of(&[(2, 3, 4), (1, 1, 2), (2, 3, 4)]);
    assert_eq!(
        faults(&left, &right),
        [1, 1, 2].map(|id| (Duplicate, Some(id)))
    );
}

#[test]
fn an_invalid_dispatch_pairs_on_its_other_fields() {
    let left = profile([Process::new([Dispatch::new(1, "other", 0, 2)])]);
    let found = faults(&left, &of(&[(1, 1, 2)]));
    assert_eq!(found, [(Invalid, Some(1)), (FieldMismatch, Some(1))]);
}

#[test]
fn times_that_one_float_would_hold_differ() {
    let (start, end) = (1 << 60, 1 << 61);
    let report = checked(&of(&[(1, start, end)]), &of(&[(1, start + 1, end + 1)]));
    let finding = serde_json::to_value(&report.findings()[0]).unwrap();
    assert_eq!(finding["kind"], "time_mismatch");
    assert_eq!(finding["field"], "start");
    assert_eq!([&finding["left"], &finding["right"]], [start, start + 1]);
}

#[test]
fn each_field_is_compared_and_can_be_ignored() {
    let edits = [
        (
            "name",
            "/kernel_symbols/1/formatted_kernel_name",
            json!("renamed"),
        ),
        ("agent", "/agents/0/node_id", json!(9)),
        ("queue", "#/dispatch_info/queue_id/handle", json!(9)),
        ("stream", "#/stream_id/handle", json!(9)),
        ("thread", "#/thread_id", json!(9)),
        ("correlation", "#/correlation_id/internal", json!(9)),
        ("scratch", "#/dispatch_info/private_segment_size", json!(9)),
        ("lds", "#/dispatch_info/group_segment_size", json!(9)),
        ("workgroup", "#/dispatch_info/workgroup_size/z", json!(9)),
        ("grid", "#/dispatch_info/grid_size/y", json!(9)),
    ];
    let database = open("results.db");
    for (name, pointer, value) in edits {
        let pointer = pointer.replace('#', "/buffer_records/kernel_dispatch/0");
        let json = json_with(|process| *process.pointer_mut(&pointer).unwrap() = value).unwrap();
        let field: Field = name.parse().unwrap();
        let report = checked(&json, &database);
        assert_eq!(report.findings()[0].mismatch().unwrap().field(), field);
        assert!(
            check(&json, &database, &CheckOptions::new().ignore(field))
                .unwrap()
                .passed()
        );
    }
}

#[test]
fn copies_pair_one_to_one_in_any_order() {
    let with = |copies: &[(u64, u64)]| {
        let copy = |&(size, end): &_| MemoryCopy::new(CopyDirection::HostToDevice, size, 5, end);
        profile([Process::new([Dispatch::new(1, "k", 1, 2)]).with_copies(copies.iter().map(copy))])
    };
    let found = faults(
        &with(&[(8, 9), (8, 9), (4, 1)]),
        &with(&[(4, 1), (16, 9), (8, 9)]),
    );
    let kinds = [Invalid, Invalid, CopiesOnlyLeft, CopiesOnlyRight];
    assert_eq!(found, kinds.map(|kind| (kind, None)));
}

#[test]
fn an_empty_list_of_copies_is_compared_but_an_absent_one_is_not() {
    let empty = json_with(|p| p["buffer_records"]["memory_copy"] = json!([])).unwrap();
    assert_eq!(
        checked(&empty, &open("results.db")).count(CopiesOnlyRight),
        2
    );
    let absent = text("results.json").replace("memory_copy", "something_else");
    assert_is_the_run(&read(absent).unwrap());
}

#[test]
fn ten_findings_of_a_kind_are_listed_by_process_and_id_and_all_are_counted() {
    let side = |end| {
        let dispatches = || (1..=8).rev().map(|id| Dispatch::new(id, "k", 1, end));
        profile([2, 1].map(|pid| Process::new(dispatches()).with_host("h").with_pid(pid)))
    };
    let report = checked(&side(5), &side(6));
    assert_eq!((report.count(TimeMismatch), report.matched()), (16, 16));
    let listed = report
        .findings()
        .iter()
        .map(|f| (f.pid().unwrap(), f.dispatch_id().unwrap()));
    assert!(listed.eq((1..=8).map(|id| (1, id)).chain([(2, 1), (2, 2)])));
    assert!(report.looks_like_different_runs());
}

#[test]
fn one_late_dispatch_is_no_other_run() {
    let report = checked(&of(&[(1, 1, 2), (2, 3, 4)]), &of(&[(1, 1, 2), (2, 3, 5)]));
    assert!(!report.passed() && !report.looks_like_different_runs());
}

#[test]
fn nothing_to_compare_is_a_failure() {
    assert!(!checked(&of(&[]), &of(&[])).passed());
}

#[test]
fn a_check_cannot_be_made_blind() {
    let whole = open("results.db");
    let outcome = check(&whole, &whole, &CheckOptions::new().ignore(Field::End));
    assert_refused(
        outcome,
        ErrorKind::InvalidArgument,
        "times are always compared",
    );

    let reading = ReadOptions::new().timings_only(true);
    let partial = Profile::open_all([fixture("results.db")], &reading).unwrap();
    let outcome = check(&whole, &partial, &CheckOptions::new());
    assert_refused(outcome, ErrorKind::InvalidArgument, "timings_only");
}
