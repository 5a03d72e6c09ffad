//! The gate's rules for one run on each side.

use rocpd_compare::{
    DiffOptions, ErrorKind, GateOptions, GateReport, Profile, ReasonKind, Verdict, diff, gate,
};
use serde_json::json;

use crate::runs::*;
use crate::support::*;

const COLLECTIVE: &str = "ncclDevKernel_Generic_1(ncclDevKernelArgsStorage<4096ul>)";

fn gated(base: &[Call], new: &[Call]) -> GateReport {
    gate(&job(0, &[base]), &job(1, &[new]), &GateOptions::new()).unwrap()
}

fn with_setup(calls: Vec<Call>) -> Vec<Call> {
    [steady("fill", 100, 4), calls].concat()
}

#[test]
fn a_change_within_the_threshold_passes() {
    let report = gated(&steady("gemm", 1000, 20), &steady("gemm", 1049, 20));
    assert_eq!(report.to_string(), "PASSED");
    assert!(report.comparison().passed() && report.comparison().warnings().is_empty());
}

#[test]
fn a_short_kernel_has_no_floor() {
    let report = gated(&steady("gemm", 1000, 20), &steady("gemm", 1080, 20));
    let expected = "FAILED: a kernel is 8.0% slower, and adds 8.0% to the total: gemm";
    assert_eq!(report.to_string(), expected);
    assert!(report.comparison().kernels()[0].fails_gate() && !report.comparison().passed());
}

#[test]
fn mixed_sizes_are_compared_call_by_call() {
    let sizes =
        |percent: u64| [100, 900, 300, 5000, 100, 900, 300, 5000].map(|ns| ("gemm", ns * percent));
    let (base, new) = (job(0, &[&sizes(100)]), job(1, &[&sizes(108)]));
    assert!(diff(&base, &new, &DiffOptions::new()).unwrap().passed());

    let report = gate(&base, &new, &GateOptions::new()).unwrap();
    assert_eq!(kinds(&report), [ReasonKind::SlowerKernel]);
    let row = &report.comparison().kernels()[0];
    let change = row.paired_change().unwrap();
    assert_eq!(row.deciding_change(), Some(("paired", change)));
    assert!((change.new_ns() / change.base_ns() - 1.08).abs() < 1e-9);
}

#[test]
fn calls_pair_in_the_order_of_launch_and_not_of_the_file() {
    let sizes = |percent: u64| [100, 900, 300, 5000, 200].map(|ns| ("gemm", ns * percent));
    let in_order = process(1, &sizes(108));
    let reversed = rocpd_compare::Process::new(in_order.dispatches().iter().rev().cloned());
    let report = gate(
        &job(0, &[&sizes(100)]),
        &profile([reversed]),
        &GateOptions::new(),
    );
    assert_eq!(kinds(&report.unwrap()), [ReasonKind::SlowerKernel]);
}

#[test]
fn a_slower_kernel_fails_only_if_it_adds_a_hundredth() {
    // The base takes 1,010,000 ns, so ten calls may add 1,010 ns each.
    let run = |ns| [steady("gemm", 100_000, 10), steady("relu", ns, 10)].concat();
    let report = gated(&run(1000), &run(2000));
    let row = &report.comparison().kernels()[0];
    assert!(report.passed() && row.verdict() == Verdict::Slower && !row.fails_gate());
    assert_eq!(
        gated(&run(1000), &run(2020)).reasons()[0].kernel(),
        Some("relu")
    );

    let options = GateOptions::new().min_share(0.005);
    assert!(
        !gate(&job(0, &[&run(1000)]), &job(1, &[&run(2000)]), &options)
            .unwrap()
            .passed()
    );
}

#[test]
fn a_long_warm_up_in_the_base_hides_nothing() {
    let base = [steady("gemm", 50_000, 1), steady("gemm", 1000, 49)].concat();
    assert_eq!(
        kinds(&gated(&base, &steady("gemm", 1300, 50))),
        [ReasonKind::SlowerKernel]
    );
}

#[test]
fn many_kernels_that_are_each_too_small_fail_together() {
    let names = ["a", "b", "c", "d", "e", "f", "g", "h", "i", "j"];
    let run = |ns| names.map(|name| steady(name, ns, 5)).concat();
    assert_eq!(
        kinds(&gated(&run(1000), &run(1080))),
        [ReasonKind::SlowerKernels]
    );
}

#[test]
fn the_total_catches_what_no_kernel_shows() {
    let base = with_setup(steady("gemm_128", 10_000, 10));
    for new in [
        steady("gemm_64", 25_000, 10),
        steady("gemm_128", 10_000, 12),
    ] {
        let report = gated(&base, &with_setup(new));
        assert_eq!(kinds(&report), [ReasonKind::Total]);
        assert!(report.comparison().exceeds_total_threshold());
    }
    let options = GateOptions::new().total_threshold(0.25);
    let more_calls = job(1, &[&with_setup(steady("gemm_128", 10_000, 12))]);
    assert!(
        gate(&job(0, &[&base]), &more_calls, &options)
            .unwrap()
            .passed()
    );
}

#[test]
fn a_single_call_counts_in_the_total_and_is_otherwise_a_warning() {
    let run = |ns| with_setup(steady("solve", ns, 1));
    assert_eq!(
        kinds(&gated(&run(100_000), &run(250_000))),
        [ReasonKind::Total]
    );
    let report = gated(&run(100_000), &run(108_000));
    assert!(report.passed());
    assert_warns(report.comparison().warnings(), "too few calls");
}

#[test]
fn a_run_that_died_early_fails() {
    let run = |calls| with_setup(steady("gemm", 10_000, calls));
    assert_eq!(kinds(&gated(&run(30), &run(10))), [ReasonKind::MissingWork]);
    let with_error_handler = [run(10), steady("dump", 100, 1)].concat();
    assert_eq!(
        kinds(&gated(&run(30), &with_error_handler)),
        [ReasonKind::MissingWork]
    );

    let report = gated(&run(30), &run(24));
    assert!(
        report.passed()
            && report
                .comparison()
                .kernels()
                .iter()
                .any(|row| row.is_notable())
    );
    assert_warns(report.comparison().warnings(), "20.0% of the base's time");
}

#[test]
fn a_far_faster_replacement_is_no_missing_work() {
    let base = with_setup(steady("naive", 1_000_000, 10));
    assert!(gated(&base, &with_setup(steady("tiled", 1000, 10))).passed());
}

#[test]
fn one_slow_rank_of_eight_fails() {
    let rank = |ns| [steady("gemm", 10_000, 10), steady("attention", ns, 10)].concat();
    let (sound, slow) = (rank(2000), rank(2600));
    let mut ranks = [&sound[..]; 8];
    let base = job(0, &ranks);
    ranks[5] = &slow;
    let report = gate(&base, &job(1, &ranks), &GateOptions::new()).unwrap();
    let expected = "a kernel is 30.0% slower on the slowest rank, and adds 5.0% to a rank's time";
    assert_eq!(report.reasons()[0].message(), expected);
    let row = &report.comparison().kernels()[0];
    assert!((row.slowest_rank_change().unwrap().difference_ns() - 600.0).abs() < 1e-9);

    let with_more_calls = [sound.clone(), steady("gemm", 10_000, 2)].concat();
    ranks[5] = &with_more_calls;
    let report = gate(&base, &job(1, &ranks), &GateOptions::new()).unwrap();
    assert_eq!(kinds(&report), [ReasonKind::SlowestRank]);
}

#[test]
fn a_missing_rank_fails() {
    let rank = &steady("gemm", 1000, 5)[..];
    let report = gate(
        &job(0, &[rank; 8]),
        &job(1, &[rank; 7]),
        &GateOptions::new(),
    )
    .unwrap();
    assert_eq!(kinds(&report), [ReasonKind::ProcessCount]);
}

#[test]
fn a_run_against_itself_fails_in_any_format() {
    for other in ["results.db", "results.json", "kernel_trace.csv"] {
        let report = gate(&open("results.db"), &open(other), &GateOptions::new()).unwrap();
        assert_eq!(kinds(&report), [ReasonKind::SameProcess]);
    }
}

#[test]
fn runs_without_a_common_kernel_fail() {
    let report = gated(&steady("a", 1000, 5), &steady("b", 900, 5));
    assert_eq!(kinds(&report), [ReasonKind::NoCommonKernel]);
}

#[test]
fn collectives_are_listed_apart_and_judged_on_request() {
    let run = |ns| [steady("gemm", 1000, 10), steady(COLLECTIVE, ns, 10)].concat();
    let report = gated(&run(5000), &run(15_000));
    assert!(report.passed());
    assert_eq!(report.comparison().new_total_ns(), 10_000);
    assert_eq!(report.collectives()[0].verdict(), Verdict::Slower);

    let options = GateOptions::new().judge_collectives(true);
    let report = gate(&job(0, &[&run(5000)]), &job(1, &[&run(15_000)]), &options).unwrap();
    assert_eq!(
        kinds(&report),
        [ReasonKind::Total, ReasonKind::SlowerKernel]
    );
    assert!(report.collectives().is_empty());
}

#[test]
fn nothing_but_collectives_does_not_pass() {
    let run = steady("void rcclGenericKernel<2, false>()", 1000, 5);
    assert_eq!(kinds(&gated(&run, &run)), [ReasonKind::OnlyCollectives]);
}

/// `slowed` of a kernel's 20 calls take 40% longer. A collective may run beside all of them.
fn contended(hour: u64, slowed: usize, has_collective: bool) -> Profile {
    let calls = [
        steady("copy", 1400, slowed),
        steady("copy", 1000, 20 - slowed),
        steady("gemm", 10_000, 20),
    ];
    let mut dispatches = process(hour, &calls.concat()).dispatches().to_vec();
    let (start, end) = (
        dispatches[0].start().unwrap(),
        dispatches[19].end().unwrap(),
    );
    if has_collective {
        dispatches.push(rocpd_compare::Dispatch::new(99, COLLECTIVE, start, end));
    }
    profile([rocpd_compare::Process::new(dispatches)])
}

#[test]
fn a_kernel_beside_a_collective_must_be_slower_throughout() {
    let report = |slowed, has_collective| {
        let (base, new) = (
            contended(0, 0, has_collective),
            contended(1, slowed, has_collective),
        );
        gate(&base, &new, &GateOptions::new()).unwrap()
    };
    assert!(!report(13, false).passed() && !report(17, true).passed());
    let in_doubt = report(13, true);
    assert!(in_doubt.passed());
    assert_eq!(
        in_doubt.comparison().kernels()[0].verdict(),
        Verdict::Inconclusive
    );
    assert_warns(
        in_doubt.comparison().warnings(),
        "a collective ran beside them",
    );
}

#[test]
fn the_json_has_the_fields_of_a_diff_and_the_reasons() {
    let (base, new) = (
        job(0, &[&steady("k", 1000, 4)]),
        job(1, &[&steady("k", 1070, 4)]),
    );
    let gated = json!(gate(&base, &new, &GateOptions::new()).unwrap());
    let diffed = json!(diff(&base, &new, &DiffOptions::new().min_ns(0.0)).unwrap());
    for (field, value) in diffed
        .as_object()
        .unwrap()
        .iter()
        .filter(|(f, _)| *f != "kernels")
    {
        assert_eq!(&gated[field], value, "{field}");
    }
    for (field, value) in diffed["kernels"][0].as_object().unwrap() {
        assert_eq!(&gated["kernels"][0][field], value, "{field}");
    }
    let message = "a kernel is 7.0% slower, and adds 7.0% to the total";
    let reasons = json!([{"kind": "slower_kernel", "message": message, "kernel": "k"}]);
    assert_eq!(gated["reasons"], reasons);
}

#[test]
fn an_impossible_share_is_refused() {
    let run = open("results.db");
    let outcome = gate(&run, &run, &GateOptions::new().min_share(f64::NAN));
    assert_refused(outcome, ErrorKind::InvalidArgument, "minimum share");
}
