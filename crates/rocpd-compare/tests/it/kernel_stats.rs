//! A `kernel_stats.csv` as input.

use rocpd_compare::{
    CheckOptions, DiffOptions, ErrorKind, GateOptions, KernelsOptions, Profile, ReasonKind,
    Selection, SummaryOptions, Verdict, check, diff, gate, kernels, summary,
};
use serde_json::json;
use tempfile::TempDir;

use crate::runs::kinds;
use crate::support::*;

const HEADER: &str = "Name,Calls,TotalDurationNs,AverageNs,Percentage,MinNs,MaxNs,StdDev";

fn table(rows: &str) -> Profile {
    read(format!("{HEADER}\n{rows}")).unwrap()
}

#[test]
fn a_table_is_written_back_as_it_was_read() {
    let mut csv = Vec::new();
    let report = summary(&open("v1/kernel_stats.csv"), &SummaryOptions::new()).unwrap();
    report.write_csv(&mut csv).unwrap();
    assert_eq!(csv, bytes("v1/kernel_stats.csv"));
    assert_eq!(json!(report)["kernels"][0]["median_ns"], json!(null));
}

#[test]
fn rows_of_one_name_are_pooled() {
    // The calls took 1, 2, 3 and 10, 12, 14 ns, whose deviation is √32.
    let profile = table("k,3,6,2,0,1,3,1\nk,3,36,12,0,10,14,2");
    let report = summary(&profile, &SummaryOptions::new()).unwrap();
    let times = report.kernels()[0].statistics();
    assert_eq!(
        (
            times.calls(),
            times.mean_ns(),
            times.min_ns(),
            times.max_ns()
        ),
        (6, 7.0, 1, 14)
    );
    assert!((times.stddev_ns() - 32_f64.sqrt()).abs() < 1e-12);
}

#[test]
fn a_spreadsheets_row_of_totals_is_no_kernel() {
    let calls = |last: &str| {
        let profile = table(&format!("a,3,36,12,0,10,14,2\nb,3,6,2,0,1,3,1\n{last}"));
        summary(&profile, &SummaryOptions::new())
            .unwrap()
            .dispatches()
    };
    assert_eq!(calls("Summe,6,42,14,100,11,17,3"), 6);
    assert_eq!(calls("total,6,6,1,0,1,1,0"), 12);
}

#[test]
fn the_mean_is_judged_with_its_deviation() {
    let run = |total: u64, stddev: u64| table(&format!("k,16,{total},0,100,1,99999,{stddev}"));
    let verdict = |stddev| {
        let report = diff(
            &run(320_000, stddev),
            &run(352_000, stddev),
            &DiffOptions::new(),
        );
        report.unwrap().kernels()[0].verdict()
    };
    // The mean rose by 2,000 ns, and the limit is 3 · √2 · stddev / 4.
    assert_eq!(
        [verdict(1880), verdict(1890)],
        [Verdict::Slower, Verdict::Same]
    );
    let report = gate(&run(320_000, 100), &run(345_000, 100), &GateOptions::new()).unwrap();
    assert_eq!(kinds(&report), [ReasonKind::SlowerKernel]);
}

#[test]
fn a_deviation_that_overflowed_cannot_hide_a_change() {
    let run = |mean: u64, stddev| {
        let (total, min, max) = (10 * mean, mean - 1000, mean + 1000);
        table(&format!("k,10,{total},{mean},100,{min},{max},{stddev}"))
    };
    let (base, new) = (
        run(1_000_000_000, "1044330000.1"),
        run(1_200_000_000, "-nan"),
    );
    assert!(!diff(&base, &new, &DiffOptions::new()).unwrap().passed());
}

#[test]
fn a_table_can_be_compared_with_a_trace_and_filtered() {
    let selection = Selection::new().exclude("^void").unwrap();
    let [stats, trace] =
        ["v1/kernel_stats.csv", "results.db"].map(|name| open(name).select(&selection).unwrap());
    assert_eq!(
        diff(&stats, &trace, &DiffOptions::new())
            .unwrap()
            .count(Verdict::Same),
        2
    );
}

#[test]
fn work_on_single_dispatches_refuses_a_table() {
    let stats = open("v1/kernel_stats.csv");
    let (kind, words) = (ErrorKind::InvalidArgument, "has only totals");
    assert_refused(check(&stats, &stats, &CheckOptions::new()), kind, words);
    assert_refused(kernels(&stats, &KernelsOptions::new()), kind, words);
    assert_refused(stats.select(&Selection::new().skip_first(1)), kind, words);
}

#[test]
fn other_tables_and_bad_rows_are_refused() {
    let folder = TempDir::new().unwrap();
    let path = put(&folder, "1_hip_api_stats.csv", bytes("v1/kernel_stats.csv"));
    assert_refused(Profile::open(path), ErrorKind::Unsupported, "API calls");
    for (row, words) in [
        ("k,0,0,0,0,0,0,0", "line 2: Calls is 0"),
        ("k,3,1.2E+11,0,0,1,1,0", "spreadsheet"),
    ] {
        assert_refused(
            read(format!("{HEADER}\n{row}")),
            ErrorKind::Malformed,
            words,
        );
    }
}
