//! Statistics of each kernel.

use rocpd_compare::{
    Dispatch, ErrorKind, GroupBy, Process, Profile, ReadOptions, SummaryOptions, summary,
};
use serde_json::{Value, json};

use crate::support::*;

fn csv(profile: &Profile, options: &SummaryOptions) -> String {
    let mut csv = Vec::new();
    summary(profile, options)
        .unwrap()
        .write_csv(&mut csv)
        .unwrap();
    String::from_utf8(csv).unwrap()
}

fn document(profile: &Profile, options: &SummaryOptions) -> Value {
    serde_json::to_value(summary(profile, options).unwrap()).unwrap()
}

#[test]
fn every_format_gives_the_statistics_of_python() {
    for name in ["results.db", "results.json", "kernel_trace.csv"] {
        for timings_only in [false, true] {
            let reading = ReadOptions::new().timings_only(timings_only);
            let profile = Profile::open_all([fixture(name)], &reading).unwrap();
            assert_eq!(
                csv(&profile, &SummaryOptions::new()),
                text("v1/kernel_stats.csv")
            );
        }
    }
}

#[test]
fn top_cuts_only_the_rows_and_ties_go_by_bytes() {
    let run = run_of(&[("a", &[10]), ("B", &[1, 1, 7, 1]), ("c", &[5])]);
    let row = json!({
        "name": "B", "calls": 4, "total_ns": 10, "mean_ns": 2.5, "median_ns": 1.0,
        "percent": 40.0, "min_ns": 1, "max_ns": 7, "stddev_ns": 3.0,
    });
    let expected = json!({
        "processes": 1, "dispatches": 6, "total_ns": 25, "skipped": 0, "kernels": [row],
    });
    let report = document(&run, &SummaryOptions::new().top(1));
    for (field, value) in expected.as_object().unwrap() {
        assert_eq!(&report[field], value);
    }
}

#[test]
fn huge_durations_neither_overflow_nor_lose_their_spread() {
    let huge = (1 << 63) - 10;
    let run = run_of(&[
        ("near", &[huge, huge + 1, huge + 2]),
        ("far", &[0, huge].repeat(20)),
    ]);
    let report = summary(&run, &SummaryOptions::new()).unwrap();
    let [far, near] = [0, 1].map(|row| report.kernels()[row].statistics());
    assert_eq!(
        (near.total_ns(), near.stddev_ns()),
        (3 * u128::from(huge + 1), 1.0)
    );
    assert_eq!(far.median_ns(), huge as f64 / 2.0);
    let expected = huge as f64 / 2.0 * (40.0_f64 / 39.0).sqrt();
    assert!((far.stddev_ns() / expected - 1.0).abs() < 1e-14);
}

#[test]
fn small_numbers_print_as_in_c() {
    let run = run_of(&[
        ("a", &[999_449]),
        ("b", &[250, 251]),
        ("c", &[50]),
        ("d", &[0]),
    ]);
    let expected = [
        r#""a",1,999449,999449.000000,99.94,999449,999449,0.00000000e+00"#,
        r#""b",2,501,250.500000,0.0501,250,251,0.707107"#,
        r#""c",1,50,50.000000,5.000e-03,50,50,0.00000000e+00"#,
        r#""d",1,0,0.00000000e+00,0.000e+00,0,0,0.00000000e+00"#,
    ];
    assert!(
        csv(&run, &SummaryOptions::new())
            .lines()
            .skip(1)
            .eq(expected)
    );
}

#[test]
fn rows_split_by_launch() {
    let options = SummaryOptions::new().group_by(GroupBy::Launch);
    let first = &document(&open("results.db"), &options)["kernels"][0];
    assert_eq!(first["calls"], 2);
    assert_eq!(
        [&first["grid"], &first["workgroup"]],
        [&json!([4096, 8, 3]), &json!([64, 2, 1])]
    );
    let csv = csv(&open("results.db"), &options);
    assert!(csv.lines().nth(1).unwrap().ends_with(",64,2,1,4096,8,3"));
}

#[test]
fn rows_split_by_process_even_without_a_pid() {
    let process = |end| Process::new([Dispatch::new(1, "k", 1, end)]);
    let run = profile([
        process(2),
        process(3),
        process(4).with_host("h").with_pid(7),
    ]);
    let report = summary(&run, &SummaryOptions::new().group_by(GroupBy::Process)).unwrap();
    let rows = report
        .kernels()
        .iter()
        .map(|row| (row.group().pid(), row.statistics().total_ns()));
    assert!(rows.eq([(Some(7), 3), (None, 2), (None, 1)]));
}

#[test]
fn invalid_and_nameless_dispatches_stop_it_unless_skipped_and_repeated_ids_count() {
    let good = Dispatch::new(1, "k", 1, 5);
    let bad = [
        (Dispatch::new(2, "k", 5, 1), "before its start"),
        (Dispatch::new(2, "", 1, 5), "no kernel name"),
    ];
    for (bad, cause) in bad {
        let run = profile([Process::new([good.clone(), bad, good.clone()]).with_pid(7)]);
        for words in ["pid 7, dispatch 2: ", cause, "--skip-invalid"] {
            assert_refused(
                summary(&run, &SummaryOptions::new()),
                ErrorKind::FailedCheck,
                words,
            );
        }
        let report = summary(&run, &SummaryOptions::new().skip_invalid(true)).unwrap();
        assert_eq!(
            (report.dispatches(), report.skipped(), report.total_ns()),
            (2, 1, 8)
        );
    }
}

#[test]
fn nothing_to_add_up_is_a_failure() {
    let options = SummaryOptions::new().skip_invalid(true);
    for run in [run_of(&[]), run_of(&[("", &[1])])] {
        assert_refused(
            summary(&run, &options),
            ErrorKind::FailedCheck,
            "no kernel dispatch",
        );
    }
}
