//! The rule that tells a change from noise.

use rocpd_compare::Verdict::{self, *};
use rocpd_compare::{DiffOptions, DiffReport, Dispatch, ErrorKind, GroupBy, Process, diff};

use crate::support::*;

fn compared(base: &[u64], new: &[u64]) -> DiffReport {
    diff(
        &run_of(&[("k", base)]),
        &run_of(&[("k", new)]),
        &DiffOptions::new(),
    )
    .unwrap()
}

fn verdict(base: &[u64], new: &[u64]) -> Verdict {
    let report = compared(base, new);
    assert_eq!(report.passed(), report.count(Slower) == 0);
    report.kernels()[0].verdict()
}

#[test]
fn a_change_must_exceed_the_threshold() {
    let base = [100_000; 3];
    let verdicts = [105_001, 105_000, 95_000, 94_999].map(|new| verdict(&base, &[new; 3]));
    assert_eq!(verdicts, [Slower, Same, Same, Faster]);
}

#[test]
fn a_change_must_exceed_the_minimum() {
    assert_eq!(
        [1_500, 1_501].map(|new| verdict(&[500; 3], &[new; 3])),
        [Same, Slower]
    );
}

#[test]
fn a_change_must_exceed_three_standard_errors() {
    // The deviations from the mean give a stddev of 20,000, and those from the median of 0.
    let base = [10_000, 10_000, 10_000, 50_000];
    // These have a stddev of √(500,000,000 / 3), and a median deviation of 10,000.
    let report = compared(&base, &[20_000, 30_000, 40_000, 50_000]);
    let row = &report.kernels()[0];
    let (mean, median) = (row.mean_change().unwrap(), row.median_change().unwrap());
    assert_eq!(
        (mean.difference_ns(), median.difference_ns()),
        (15_000.0, 25_000.0)
    );
    assert!((mean.error_ns() - (1e8_f64 + 5e8 / 12.0).sqrt()).abs() < 1e-6);
    assert!((median.limit_ns() - 3.0 * 1.858 * 10_000.0 / 2.0).abs() < 1e-6);
    assert_eq!(row.verdict(), Same);
}

#[test]
fn a_warm_up_call_cannot_hide_a_change() {
    let base = [&[9_000_000], &[100_000; 9][..]].concat();
    assert_eq!(verdict(&base, &[130_000; 10]), Slower);
}

#[test]
fn many_small_launches_cannot_hide_a_change() {
    let run = |large| [[10_000; 60].as_slice(), &[large; 40]].concat();
    assert_eq!(verdict(&run(500_000), &run(2_000_000)), Slower);
}

#[test]
fn a_rise_outweighs_a_fall() {
    let base = [[10_000; 60].as_slice(), &[900_000; 40]].concat();
    assert_eq!(verdict(&base, &[20_000; 100]), Slower);
}

#[test]
fn too_few_calls_make_only_a_change_inconclusive() {
    assert_eq!(verdict(&[10_000; 9], &[90_000; 2]), Inconclusive);
    assert_eq!(verdict(&[90_000; 2], &[10_000; 9]), Inconclusive);
    assert_eq!(verdict(&[10_000], &[10_000]), Same);
}

#[test]
fn a_replaced_kernel_fails_only_by_the_total() {
    let base = run_of(&[("kept", &[100]), ("also kept", &[100]), ("old", &[200])]);
    let new = run_of(&[("kept", &[100]), ("also kept", &[100]), ("young", &[300])]);
    let report = diff(&base, &new, &DiffOptions::new()).unwrap();
    let rows = report
        .kernels()
        .iter()
        .map(|row| (row.group().name(), row.verdict()));
    assert!(rows.eq([
        ("young", Added),
        ("also kept", Same),
        ("kept", Same),
        ("old", Removed)
    ]));
    assert!(report.passed());

    let passes = |limit| {
        diff(&base, &new, &DiffOptions::new().total_threshold(limit))
            .unwrap()
            .passed()
    };
    assert_eq!([0.25, 0.24].map(passes), [true, false]);
}

#[test]
fn runs_with_no_common_kernel_fail() {
    let report = diff(
        &run_of(&[("a", &[1])]),
        &run_of(&[("b", &[1])]),
        &DiffOptions::new(),
    );
    assert!(!report.unwrap().passed());
}

#[test]
fn launch_sizes_can_be_judged_apart() {
    let run = |small| {
        let call =
            |(size, ns): (u64, u64)| Dispatch::new(1, "k", 1, 1 + ns).with_grid([size, 1, 1]);
        let calls = [[(1, small); 3].as_slice(), &[(64, 900_000); 9]].concat();
        profile([Process::new(calls.into_iter().map(call))])
    };
    let judge = |by| diff(&run(5_000), &run(9_000), &DiffOptions::new().group_by(by)).unwrap();
    assert!(judge(GroupBy::Name).passed());
    let report = judge(GroupBy::Launch);
    let first = &report.kernels()[0];
    assert_eq!(
        (first.verdict(), first.group().grid()),
        (Slower, Some([1, 1, 1]))
    );
}

#[test]
fn impossible_options_are_refused() {
    let (run, new) = (run_of(&[("k", &[1])]), DiffOptions::new);
    for options in [
        new().threshold(f64::NAN),
        new().min_ns(-1.0),
        new().total_threshold(f64::INFINITY),
    ] {
        assert_refused(
            diff(&run, &run, &options),
            ErrorKind::InvalidArgument,
            "must be finite",
        );
    }
    let outcome = diff(&run, &run, &new().group_by(GroupBy::Process));
    assert_refused(outcome, ErrorKind::InvalidArgument, "by process");
}
