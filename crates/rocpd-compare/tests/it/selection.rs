//! Name filters, warm-up, time windows and renamed kernels.

use rocpd_compare::{
    Dispatch, ErrorKind, Field, Process, Profile, ReadOptions, Selection, TimeBound,
};
use serde_json::json;

use crate::runs::*;
use crate::support::*;

/// Ten calls of 100 ns, from the timestamp 1.
fn kept_ids(selection: &Selection) -> Vec<u64> {
    let calls = [
        ("gemm_a", 100),
        ("gemm_b", 100),
        ("relu", 100),
        ("relu", 100),
        ("nccl", 100),
    ];
    let selected = job(0, &[&calls.repeat(2)]).select(selection).unwrap();
    selected.dispatches().flat_map(Dispatch::id).collect()
}

#[test]
fn exclusion_wins_over_inclusion() -> rocpd_compare::Result<()> {
    let selection = Selection::new()
        .include("^gemm")?
        .include("cc")?
        .exclude("_b$")?;
    assert_eq!(kept_ids(&selection), [1, 5, 6, 10]);
    Ok(())
}

#[test]
fn warm_up_is_counted_by_name_in_the_order_of_launch() {
    assert_eq!(
        kept_ids(&Selection::new().skip_first(1)),
        [4, 6, 7, 8, 9, 10]
    );
    let rank = || Process::new([3, 1, 2].map(|id| Dispatch::new(id, "k", 10, 20)));
    let selected = profile([rank(), rank()])
        .select(&Selection::new().skip_first(2))
        .unwrap();
    assert!(selected.dispatches().flat_map(Dispatch::id).eq([3, 3]));
    assert_eq!(
        selected.warnings(),
        ["the selection leaves out 4 of 6 dispatches"]
    );
}

#[test]
fn a_window_keeps_what_lies_wholly_inside() {
    for (start, end) in [("25%", "60%"), ("250ns", "0.6us"), ("251", "601")] {
        let selection = Selection::new()
            .start(start.parse().unwrap())
            .end(end.parse().unwrap());
        assert_eq!(kept_ids(&selection), [4, 5, 6]);
    }
}

#[test]
fn a_window_also_drops_copies_and_keeps_invalid_dispatches() {
    let damaged = database_with("UPDATE rocpd_kernel_dispatch$ SET end = 0 WHERE id = 1").unwrap();
    let selected = damaged
        .select(&Selection::new().start(TimeBound::Fraction(0.5)))
        .unwrap();
    assert_eq!(selected.processes()[0].copies().unwrap().len(), 1);
    assert!(selected.dispatches().next().unwrap().flaw().is_some());
}

#[test]
fn what_is_no_time_or_no_pattern_is_refused() {
    for text in ["", "soon", "1.5", "-1s", "120%", "nan%"] {
        assert_refused(
            text.parse::<TimeBound>(),
            ErrorKind::InvalidArgument,
            "such as 25%",
        );
    }
    assert_refused(
        Selection::new().include("f("),
        ErrorKind::InvalidArgument,
        "unclosed group",
    );
}

#[test]
fn a_selection_of_nothing_is_an_error() {
    let outcome = open("results.db").select(&Selection::new().end(TimeBound::Timestamp(5)));
    assert_refused(
        outcome,
        ErrorKind::FailedCheck,
        "leaves out all 15; they take",
    );
}

const RANGE: &str = "solver::sweep; pass 1";

/// The fixture's run in each format, with its first dispatch in a range.
fn renamed_run() -> [Profile; 3] {
    let json = json_with(|process| {
        process["strings"] = json!({"correlation_id": {"external": [{"key": 7, "value": RANGE}]}});
        record(process, 1)["correlation_id"]["external"] = json!(7);
        record(process, 2)["correlation_id"]["external"] = json!(8);
    });
    let database = database_with(
        "INSERT INTO rocpd_string$ VALUES (50, 'solver::sweep pass 1'), (51, 'attention_forward');
         UPDATE rocpd_kernel_dispatch$ SET region_name_id = 49 + id WHERE id <= 2",
    );
    let csv = read(text("kernel_trace.csv").replacen("gemm_bf16_256x128", RANGE, 1));
    [json, database, csv].map(Result::unwrap)
}

#[test]
fn a_check_accepts_the_name_of_the_range() {
    let run = renamed_run();
    let renamed = run
        .clone()
        .map(|p| p.select(&Selection::new().kernel_rename(true)).unwrap());
    for left in run.iter().chain(&renamed) {
        for right in run.iter().chain(&renamed) {
            assert!(checked(left, right).passed());
        }
    }
    let report = checked(&run[2], &open("results.db"));
    assert_eq!(
        report.findings()[0].mismatch().unwrap().field(),
        Field::Name
    );
}

#[test]
fn renaming_comes_before_the_filters() {
    let selection = Selection::new()
        .kernel_rename(true)
        .include("^solver")
        .unwrap();
    for run in renamed_run() {
        assert!(
            run.select(&selection)
                .unwrap()
                .dispatches()
                .flat_map(Dispatch::id)
                .eq([1])
        );
    }
}

#[test]
fn renaming_needs_ranges() {
    let selection = Selection::new().kernel_rename(true);
    assert_warns(
        open("results.db").select(&selection).unwrap().warnings(),
        "no kernel was renamed",
    );
    let timings = Profile::open_all(
        [fixture("results.db")],
        &ReadOptions::new().timings_only(true),
    );
    assert_refused(
        timings.unwrap().select(&selection),
        ErrorKind::InvalidArgument,
        "timings_only",
    );
}
