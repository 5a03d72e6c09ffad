//! Shards of a validation, and their stored reports.

use std::fs;

use graph_invariants::{
    Dataset, ErrorKind, Schema, Selection, Shard, ValidateOptions, ValidateReport, merge, validate,
};

use crate::support::{all, assert_refused, fixture, open, stable_json};
use crate::validation::mostly_broken;

fn job(dataset: &Dataset, options: &ValidateOptions, index: usize, count: usize) -> ValidateReport {
    let selection = Selection::shard(Shard::new(index, count).unwrap());
    validate(dataset, &options.clone().selection(selection)).unwrap()
}

#[test]
fn stored_shards_merge_into_the_single_runs_report() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new/report.json");
    for (dataset, options, count) in [
        (mostly_broken(1600), all().schema(Schema::pyg()), 3),
        (open("list.pt"), all().legacy(open("collated.pt")), 7),
        (
            open("assorted.pt"),
            all().legacy(open("assorted.pt")).atol(f64::INFINITY),
            2,
        ),
        (open("list.pt"), all().legacy(open("collated_nested.pt")), 2),
        (Dataset::from_graphs([]), all(), 2),
    ] {
        let stored = (0..count).rev().map(|index| {
            job(&dataset, &options, index, count).save(&path).unwrap();
            ValidateReport::open(&path).unwrap()
        });
        let single = validate(&dataset, &options).unwrap();
        assert_eq!(stable_json(&merge(stored).unwrap()), stable_json(&single));
    }
}

#[test]
fn missing_and_repeated_shards_are_named() {
    let part = |index| job(&open("list.pt"), &all(), index, 4);
    assert_refused(
        merge([part(2), part(0)]),
        ErrorKind::InvalidArgument,
        &["2 of 4 shards", "1,3"],
    );
    assert_refused(
        merge([0, 1, 1, 3].map(part)),
        ErrorKind::InvalidArgument,
        &["shard 1/4", "twice"],
    );
    assert_refused(merge([]), ErrorKind::InvalidArgument, &["no shard"]);
}

#[test]
fn shards_of_other_data_or_settings_are_refused() {
    let dataset = open("list.pt");
    for (second, word) in [
        (job(&open("collated.pt"), &all(), 1, 2), "other data"),
        (job(&dataset, &all(), 1, 3), "number of shards"),
        (
            job(&dataset, &all().legacy(dataset.clone()), 1, 2),
            "legacy",
        ),
        (job(&dataset, &all().schema(Schema::pyg()), 1, 2), "checks"),
        (job(&dataset, &all().cutoff(5.0), 1, 2), "cutoff"),
        (job(&dataset, &all().ignore(["pose"]), 1, 2), "ignored"),
        (job(&dataset, &all().atol(0.1), 1, 2), "tolerances"),
        (job(&dataset, &all().exact(true), 1, 2), "exactness"),
        (
            validate(&dataset, &ValidateOptions::new()).unwrap(),
            "sample",
        ),
    ] {
        assert_refused(
            merge([job(&dataset, &all(), 0, 2), second]),
            ErrorKind::InvalidArgument,
            &[word],
        );
    }
}

#[test]
fn data_is_known_by_its_content_and_not_by_its_path() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("copy.pt");
    let half = |index| job(&Dataset::open(&path).unwrap(), &all(), index, 2);
    let mut bytes = fs::read(fixture("collated_pyg1.pt")).unwrap();
    fs::write(&path, &bytes).unwrap();
    let first = half(0);
    assert!(
        merge([first.clone(), job(&open("collated_pyg1.pt"), &all(), 1, 2)])
            .unwrap()
            .passed()
    );

    let x = open("list.pt")
        .get(0)
        .unwrap()
        .tensor("x")
        .unwrap()
        .bytes()
        .into_owned();
    let place = bytes
        .windows(x.len())
        .position(|window| window == x)
        .unwrap();
    bytes[place] ^= 1;
    fs::write(&path, &bytes).unwrap();
    assert_refused(
        merge([first, half(1)]),
        ErrorKind::InvalidArgument,
        &["other data"],
    );
}

#[test]
fn reports_of_the_first_release_still_merge() {
    let open = |name| ValidateReport::open(fixture(name)).unwrap();
    let report = merge(["v1/report-1.json", "v1/report-0.json"].map(open)).unwrap();
    assert_eq!(
        (
            report.num_checked(),
            report.num_failed(),
            report.total_nodes()
        ),
        (3, 3, 24)
    );
    let parity = report.samples()[0].parity().unwrap();
    assert_eq!(parity.get("x").unwrap().reason(), Some("shape_mismatch"));
}

#[test]
fn a_damaged_report_is_refused_by_name() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("damaged.json");
    let text = fs::read_to_string(fixture("v1/report-0.json")).unwrap();
    let merged = |text: &str| {
        fs::write(&path, text).unwrap();
        merge([
            ValidateReport::open(&path)?,
            ValidateReport::open(fixture("v1/report-1.json"))?,
        ])
    };
    assert_refused(
        merged(&text[..text.len() / 2]),
        ErrorKind::Malformed,
        &["damaged.json", "line"],
    );
    assert_refused(
        merged(&text.replace("\"version\": 1", "\"version\": 2")),
        ErrorKind::Unsupported,
        &["version 2"],
    );
    let hushed = text.replace("\"num_failed\": 1", "\"num_failed\": 0");
    assert_refused(
        merged(&hushed),
        ErrorKind::InvalidArgument,
        &["damaged.json", "add up"],
    );
}
