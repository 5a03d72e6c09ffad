//! Which process of one side is which of the other.

use rocpd_compare::{Dispatch, FindingKind, Process};

use crate::support::*;

/// A process with one dispatch, which is named so that a wrong partner shows as a mismatch.
fn rank(name: &str, start: u64) -> Process {
    Process::new([Dispatch::new(1, name, start, 1000)])
}

fn on(host: &str, pid: u64, process: Process) -> Process {
    process.with_host(host).with_pid(pid)
}

#[track_caller]
fn matched<const L: usize, const R: usize>(left: [Process; L], right: [Process; R]) -> u64 {
    let (left, right) = (profile(left), profile(right));
    let (forward, backward) = (checked(&left, &right), checked(&right, &left));
    assert_eq!(forward.matched(), backward.matched());
    assert_eq!(forward.count(FindingKind::FieldMismatch), 0);
    assert_eq!(
        forward.count(FindingKind::OnlyLeft),
        L as u64 - forward.matched()
    );
    forward.matched()
}

#[test]
fn single_processes_pair_whatever_they_are_called() {
    assert_eq!(
        matched([rank("a", 1).with_guid("x")], [rank("a", 2).with_guid("y")]),
        1
    );
}

#[test]
fn guids_decide_if_both_have_one() {
    let left = [
        rank("a", 1).with_guid("x"),
        on("h", 7, rank("b", 1)).with_guid("y"),
    ];
    let right = [
        on("h", 7, rank("b", 1)).with_guid("z"),
        rank("a", 5).with_guid("x"),
    ];
    assert_eq!(matched(left, right), 1);
}

#[test]
fn host_and_pid_decide_and_init_time_is_not_asked() {
    let left = [
        on("h", 7, rank("a", 1)).with_init_time(1),
        on("g", 7, rank("b", 1)),
    ];
    let right = [
        on("g", 7, rank("b", 2)),
        on("h", 7, rank("a", 2)).with_init_time(2),
    ];
    assert_eq!(matched(left, right), 2);
}

#[test]
fn init_time_decides_where_a_pid_is_used_twice() {
    let born = |name, time| on("h", 7, rank(name, 1)).with_init_time(time);
    assert_eq!(
        matched([born("a", 1), born("b", 2)], [born("b", 2), born("a", 1)]),
        2
    );
    assert_eq!(matched([born("a", 1), born("b", 2)], [born("a", 3)]), 0);
}

#[test]
fn a_nameless_process_pairs_by_its_earliest_start() {
    let named = [
        on("h", 7, rank("b", 2)),
        on("h", 8, rank("a", 1)),
        on("h", 9, rank("c", 4)),
    ];
    assert_eq!(
        matched([rank("a", 1), rank("b", 2), rank("c", 3)], named),
        2
    );
}

#[test]
fn equal_earliest_starts_are_told_apart_by_the_ends() {
    let until = |name, end| Process::new([Dispatch::new(1, name, 1, end)]);
    assert_eq!(
        matched(
            [until("a", 5), until("b", 6)],
            [until("b", 6), until("a", 5)]
        ),
        2
    );
}

#[test]
fn different_pids_do_not_pair_by_their_start() {
    let left = [on("h", 7, rank("a", 1)), on("h", 8, rank("b", 2))];
    assert_eq!(matched(left, [on("h", 9, rank("a", 1))]), 0);
}

#[test]
fn copies_of_an_unpaired_process_count_unless_the_other_side_lists_none() {
    let merged = open("merged.db");
    let counts = |name| {
        let report = checked(&open(name), &merged);
        [FindingKind::OnlyRight, FindingKind::CopiesOnlyRight].map(|kind| report.count(kind))
    };
    assert_eq!(counts("results.json"), [30, 4]);
    assert_eq!(counts("kernel_trace.csv"), [30, 0]);
}
