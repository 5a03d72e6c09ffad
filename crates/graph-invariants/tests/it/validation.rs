//! Reports on whole datasets.

use std::fs;
use std::ops::ControlFlow;

use graph_invariants::{
    ConvertOptions, Dataset, ErrorKind, Graph, Monitor, Sample, Schema, Selection, ValidateOptions,
    ValidateReport, validate,
};
use serde_json::json;

use crate::poses::poses;
use crate::support::{
    all, assert_refused, compact, edge_index, edited, on_threads, open, stable_json,
};

/// Graphs of two nodes and one edge, which is out of bounds in all but each third graph.
pub(crate) fn mostly_broken(count: usize) -> Dataset {
    Dataset::from_graphs((0..count as i64).map(|index| {
        let edges = edge_index(&[(0, 1 + index % 3)]);
        Graph::new()
            .with_num_nodes(2)
            .with("edge_index", edges)
            .with("id", index)
    }))
}

fn listed(report: &ValidateReport) -> Vec<usize> {
    report.samples().iter().map(Sample::index).collect()
}

#[test]
fn all_graphs_are_counted_and_the_first_1000_failures_listed_on_any_threads() {
    let (dataset, options) = (mostly_broken(1800), all().schema(Schema::pyg()));
    let report = on_threads(1, || validate(&dataset, &options).unwrap());
    assert_eq!((report.num_checked(), report.num_failed()), (1800, 1200));
    assert_eq!((report.total_nodes(), report.total_edges()), (3600, 1800));
    assert_eq!(
        (
            report.failure_counts()["edge_bounds"],
            report.failure_counts()["node_rows"]
        ),
        (1200, 0)
    );
    assert_eq!(
        listed(&report),
        (0..1500).filter(|index| index % 3 != 0).collect::<Vec<_>>()
    );
    let line = "edge_bounds: graph 1 (and 1199 more): edge 0: found 0 → 2, expected ends in 0..2";
    assert_eq!(report.findings()[0].to_string(), line);

    for threads in [2, 8] {
        assert_eq!(
            stable_json(&on_threads(threads, || validate(&dataset, &options).unwrap())),
            stable_json(&report)
        );
    }
}

#[test]
fn listed_graphs_are_reported_in_order_with_their_metadata() {
    let options = ValidateOptions::new()
        .selection(Selection::indices([2, 0]))
        .ignore(["complex_id"]);
    let report = validate(&open("list.pt"), &options).unwrap();
    assert!(report.passed());
    assert_eq!(
        (report.indices(), listed(&report)),
        (Some(&[2, 0][..]), vec![2, 0])
    );
    assert_eq!(json!(report.samples()[0].metadata()), json!({"pose": "p2"}));
}

#[test]
fn an_empty_dataset_fails() {
    for options in [all(), ValidateOptions::new()] {
        assert!(
            !validate(&Dataset::from_graphs([]), &options)
                .unwrap()
                .passed()
        );
    }
}

#[test]
fn unequal_lengths_fail_and_the_surplus_has_no_parity() {
    let graphs = poses(1, 3, 6);
    let options = ValidateOptions::new().legacy(Dataset::from_graphs(graphs[..2].to_vec()));
    let report = validate(&Dataset::from_graphs(graphs), &options).unwrap();
    assert_eq!((report.passed(), report.num_failed()), (false, 0));
    let compared: Vec<_> = report
        .samples()
        .iter()
        .map(|sample| sample.parity().is_some())
        .collect();
    assert_eq!(compared, [true, true, false]);
}

#[test]
fn a_last_bit_is_counted_and_fails_only_when_exactness_is_demanded() {
    let mut graphs: Vec<_> = open("list.pt").iter().flatten().collect();
    graphs[1] = edited(&graphs[1], "edge_attr", |v: &mut [f32]| {
        v[5] = v[5].next_up()
    });
    let (dataset, options) = (Dataset::from_graphs(graphs), all().legacy(open("list.pt")));

    let report = validate(&dataset, &options).unwrap();
    assert_eq!((report.passed(), report.num_inexact()), (true, Some(1)));
    let report = validate(&dataset, &options.exact(true)).unwrap();
    assert_eq!(
        report.findings()[0].to_string(),
        "parity of edge_attr: graph 1: the bits differ, first at [1, 1]"
    );
}

#[test]
fn the_cutoff_is_the_options_else_the_manifests() {
    let folder = compact(&poses(1, 1, 6), &ConvertOptions::new().cutoff(8.0));
    let dataset = Dataset::open(folder.path()).unwrap();
    assert_eq!(
        validate(&dataset, &all()).unwrap().failure_counts()["edge_attr_distance"],
        1
    );
    assert!(validate(&dataset, &all().cutoff(6.0)).unwrap().passed());
}

#[test]
fn the_earliest_damage_is_reported_on_any_threads() {
    let folder = compact(&poses(1, 40, 4), &ConvertOptions::new().shard_graphs(10));
    for number in 1..4 {
        let path = folder
            .path()
            .join(format!("shard-0000{number}.safetensors"));
        fs::write(&path, vec![0; fs::read(&path).unwrap().len()]).unwrap();
    }
    for threads in [1, 2, 8] {
        let report = on_threads(threads, || validate(&Dataset::open(folder.path())?, &all()));
        assert_refused(report, ErrorKind::Malformed, &["shard-00001", "graph 10"]);
    }
}

#[test]
fn impossible_options_and_cancellation_are_errors() {
    let dataset = mostly_broken(3);
    for options in [
        all().atol(-1.0),
        all().rtol(f64::NAN),
        all().cutoff(f64::INFINITY),
    ] {
        assert_refused(
            validate(&dataset, &options),
            ErrorKind::InvalidArgument,
            &[],
        );
    }
    let monitor = Monitor::new(|_| ControlFlow::Break(()));
    assert_refused(
        validate(&dataset, &all().monitor(monitor)),
        ErrorKind::Cancelled,
        &[],
    );
}

#[test]
fn long_values_are_cut_in_a_report_which_says_so() {
    let graph = |atom: &str| {
        Graph::new()
            .with_num_nodes(1)
            .with("pdb", atom.repeat(35_000))
            .with("names", vec![atom; 8000])
            .with("id", "1abc")
    };
    let options = all()
        .schema(Schema::pyg())
        .legacy(Dataset::from_graphs([graph("ATOM")]));
    let report = validate(&Dataset::from_graphs([graph("HETATM")]), &options).unwrap();
    let sample = &report.samples()[0];
    assert_eq!(sample.metadata_cut(), ["pdb", "names"]);
    assert_eq!(sample.metadata()["id"], "1abc");
    assert!(serde_json::to_string_pretty(&report).unwrap().len() < 8000);
}

#[test]
#[cfg(target_os = "linux")]
fn a_report_has_the_peak_memory() {
    let report = serde_json::to_value(validate(&open("list.pt"), &all()).unwrap()).unwrap();
    let [before, after] =
        ["before", "after"].map(|when| report[format!("rss_mib_{when}_samples")].as_f64().unwrap());
    assert!(0.0 < before && before <= after);
}
