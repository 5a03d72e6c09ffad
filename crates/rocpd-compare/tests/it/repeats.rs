//! Several runs on a side of a gate.

use rocpd_compare::{ErrorKind, GateOptions, GateReport, Profile, ReasonKind, gate};

use crate::runs::*;
use crate::support::*;

/// One run for each duration of its kernel's ten calls, an hour apart.
fn declared(first_hour: u64, durations: &[u64]) -> Profile {
    let runs = (first_hour..)
        .zip(durations)
        .map(|(hour, &ns)| job(hour, &[&steady("gemm", ns, 10)]));
    Profile::from_repeats(runs).unwrap()
}

fn undeclared(first_hour: u64, durations: &[u64]) -> Profile {
    profile(declared(first_hour, durations).into_processes())
}

fn gated(base: &Profile, new: &Profile) -> GateReport {
    gate(base, new, &GateOptions::new()).unwrap()
}

#[test]
fn noise_between_runs_widens_the_limits() {
    assert!(!gated(&declared(0, &[1000]), &declared(10, &[1150])).passed());
    for side in [declared, undeclared] {
        let report = gated(&side(0, &[900, 1000, 1100]), &side(10, &[1050, 1250, 1150]));
        assert!(report.passed());
        assert_eq!((report.base_runs(), report.new_runs()), (3, 3));
        // Each side's deviation is 100 ns, so the error of the difference is 100 · √(2/3).
        let error = report.comparison().kernels()[0]
            .mean_change()
            .unwrap()
            .error_ns();
        assert!((error - 81.649_658).abs() < 1e-6);
        assert!((report.total_limit() - 0.244_949).abs() < 1e-6);
        assert_warns(
            report.comparison().warnings(),
            "the total may grow by 24.5%",
        );
    }
}

#[test]
fn steady_repeats_still_show_a_regression() {
    let report = gated(
        &declared(0, &[995, 1000, 1005]),
        &declared(10, &[1075, 1085]),
    );
    assert_eq!(kinds(&report), [ReasonKind::SlowerKernel]);
    let comparison = report.comparison();
    assert_eq!(
        (comparison.base_total_ns(), comparison.new_total_ns()),
        (10_000, 10_800)
    );
    assert_eq!(comparison.kernels()[0].calls_label(), "10");
    assert_eq!(comparison.kernels()[0].growth_ns(), 800);
}

#[test]
fn an_earlier_run_in_the_folder_cannot_hide_the_latest() {
    let report = gated(&declared(0, &[1000]), &undeclared(10, &[1000, 1080]));
    assert_eq!(
        (kinds(&report), report.new_runs()),
        (vec![ReasonKind::SlowerKernel], 1)
    );
    assert_warns(
        report.comparison().warnings(),
        "the latest run fails by itself",
    );
}

#[test]
fn repeats_keep_their_ranks() {
    let (sound, slow) = (&steady("gemm", 1000, 10)[..], &steady("gemm", 1090, 10)[..]);
    let side = |hours: [u64; 2], last_rank| {
        let runs = hours.map(|hour| job(hour, &[sound, sound, sound, last_rank]));
        profile(runs.into_iter().flat_map(Profile::into_processes))
    };
    assert!(gated(&side([0, 1], sound), &side([2, 3], sound)).passed());
    let report = gated(&side([0, 1], sound), &side([2, 3], slow));
    assert_eq!(report.new_runs(), 2);
    assert!(report.reasons()[0].message().contains("slowest rank"));
}

#[test]
fn one_repeat_that_died_early_fails() {
    let runs = [(10, 10), (11, 2), (12, 10)]
        .map(|(hour, calls)| job(hour, &[&steady("gemm", 1000, calls)]));
    let report = gated(&declared(0, &[1000]), &Profile::from_repeats(runs).unwrap());
    assert_eq!(kinds(&report), [ReasonKind::MissingWork]);
}

#[test]
fn stages_of_one_job_are_no_repeats() {
    let stages = |hour, ns| {
        profile([
            process(hour, &steady("prepare", 100, 10)),
            process(hour + 1, &steady("train", ns, 10)),
        ])
    };
    let report = gated(&stages(0, 1000), &stages(10, 1080));
    assert_eq!(
        (report.new_runs(), report.reasons()[0].kernel()),
        (1, Some("train"))
    );
    assert_warns(report.comparison().warnings(), "count as one run");
}

#[test]
fn ranks_on_other_machines_have_other_clocks() {
    let rank = |hour, host| process(hour, &steady("gemm", 1000, 10)).with_host(host);
    let two_nodes = profile([rank(0, "a"), rank(500, "b")]);
    assert!(two_nodes.warnings().is_empty());
    assert_warns(profile([rank(0, "a"), rank(500, "a")]).warnings(), "2 runs");
}

#[test]
fn a_repeat_must_be_a_run_of_its_own() {
    let outcome = Profile::from_repeats([open("results.db"), open("kernel_trace.csv")]);
    assert_refused(
        outcome,
        ErrorKind::InvalidArgument,
        "kernel_trace.csv: this process is in two",
    );
    let outcome = Profile::from_repeats([open("results.db"), profile([])]);
    assert_refused(outcome, ErrorKind::FailedCheck, "this repeat has no kernel");
}
