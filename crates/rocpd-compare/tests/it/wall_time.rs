//! Busy and idle time, gaps, copies and totals by process.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rocpd_compare::{Dispatch, Process, Profile, ReadOptions, SummaryOptions, summary};
use serde_json::json;

use crate::runs::*;
use crate::support::*;

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 100,
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn busy_time_and_gaps_equal_a_count_of_nanoseconds(
        calls in prop::collection::vec((1..300_u64, 1..25_u64), 1..30),
    ) {
        let dispatches = calls.iter().map(|&(start, ns)| Dispatch::new(1, "k", start, start + ns));
        let report = summary(&profile([Process::new(dispatches)]), &SummaryOptions::new()).unwrap();
        let is_busy = |time| calls.iter().any(|&(start, ns)| (start..start + ns).contains(&time));
        let line: String = (0..330).map(|time| if is_busy(time) { '#' } else { ' ' }).collect();
        let mut gaps: Vec<_> = line.trim().split('#').map(str::len).filter(|&n| n > 0).collect();
        gaps.sort_by(|a, b| b.cmp(a));
        gaps.truncate(5);

        let gpu = &report.gpus()[0];
        prop_assert_eq!(gpu.span_ns() as usize, line.trim().len());
        prop_assert_eq!(gpu.busy_ns() as usize, line.matches('#').count());
        prop_assert!(gpu.gaps().iter().map(|gap| gap.duration_ns() as usize).eq(gaps));
    }
}

#[test]
fn each_gpu_has_its_own_gaps() {
    let rows = [
        "Agent 2,long,100,500",
        "Agent 2,short,200,300",
        "Agent 3,other,550,650",
        "Agent 2,next,700,800",
    ];
    let profile = read(format!(
        "Agent_Id,Kernel_Name,Start_Timestamp,End_Timestamp\n{}",
        rows.join("\n")
    ));
    let gpus = &json!(summary(&profile.unwrap(), &SummaryOptions::new()).unwrap())["gpus"];
    let gap = json!({"start": 500, "elapsed_ns": 400, "duration_ns": 200, "before": "long", "after": "next"});
    assert_eq!(gpus[0]["gaps"], json!([gap]));
    assert_eq!(
        [&gpus[1]["agent"], &gpus[1]["busy_ns"], &gpus[1]["idle_ns"]],
        [3, 100, 0]
    );
}

#[test]
fn every_format_gives_the_same_timeline() {
    let timeline = |name| {
        let profile = Profile::open_all([fixture(name)], &ReadOptions::new().timings_only(true));
        let report = summary(&profile.unwrap(), &SummaryOptions::new()).unwrap();
        let gpu = &report.gpus()[0];
        json!([gpu.agent(), gpu.busy_ns(), gpu.span_ns(), gpu.gaps()])
    };
    assert_eq!(timeline("results.db")[0], 2);
    assert_eq!(timeline("results.db"), timeline("results.json"));
    assert_eq!(timeline("results.db"), timeline("kernel_trace.csv"));
}

#[test]
fn copies_are_added_up_by_direction() {
    let report = json!(summary(&open("merged.db"), &SummaryOptions::new()).unwrap());
    let expected = json!([
        {"direction": "MEMORY_COPY_HOST_TO_DEVICE", "copies": 3, "bytes": 3 << 20, "total_ns": 180_000},
        {"direction": "MEMORY_COPY_DEVICE_TO_HOST", "copies": 3, "bytes": 3 * 4096, "total_ns": 12_000},
    ]);
    assert_eq!(report["copies"], expected);

    let damaged = database_with("UPDATE rocpd_memory_copy$ SET end = 1").unwrap();
    assert_warns(
        summary(&damaged, &SummaryOptions::new())
            .unwrap()
            .warnings(),
        "2 memory copies",
    );
}

#[test]
fn each_process_has_its_total_even_beyond_the_top_rows() {
    let ranks = job(0, &[&steady("a", 100, 3), &[("a", 100), ("b", 7)]]);
    let report = summary(&ranks, &SummaryOptions::new().top(1)).unwrap();
    let totals = report
        .by_process()
        .iter()
        .map(|p| (p.dispatches(), p.total_ns()));
    assert!(totals.eq([(3, 300), (2, 107)]));
}

#[test]
fn the_order_of_the_inputs_changes_no_summary() {
    let early = || Process::new([Dispatch::new(1, "a", 100, 400)]);
    let late = || Process::new([Dispatch::new(1, "a", 200, 900)]);
    let document = |processes: [Process; 2]| {
        let profile = Profile::from_processes(processes).unwrap();
        json!(summary(&profile, &SummaryOptions::new()).unwrap())
    };
    let report = document([late(), early()]);
    assert_eq!(report["by_process"][0]["total_ns"], 300);
    assert_eq!(report["gpus"][1]["process"], 1);
    assert_eq!(report["gpus"][1]["busy_ns"], 700);
    assert_eq!(report, document([early(), late()]));
}
