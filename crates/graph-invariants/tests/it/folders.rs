//! Folders: names in findings, damaged files, splits, and leaving out what a report flags.

use std::fs;

use graph_invariants::{
    ConvertOptions, Dataset, DescribeOptions, ErrorKind, Graph, Schema, Selection, Shard, convert,
    describe, flagged_graphs, merge, validate,
};
use tempfile::TempDir;

use crate::support::{all, assert_refused, fixture, open, read_all, stable_json};
use crate::validation::mostly_broken;

/// A folder with these fixtures under other names.
fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (from, to) in files {
        let to = folder.path().join(to);
        fs::create_dir_all(to.parent().unwrap()).unwrap();
        fs::copy(fixture(from), to).unwrap();
    }
    folder
}

#[test]
fn every_damaged_or_failing_file_is_named_and_can_be_left_out() {
    let folder = folder(&[
        ("generate.py", "2abc.pt"),
        ("single.pt", "3def.pt"),
        ("collated_one.pt", "10jk.pt"),
        ("refused/weights.pt", "11.pt"),
    ]);
    let dataset = Dataset::open(folder.path()).unwrap();
    let options = all().schema(Schema::training());
    let report = validate(&dataset, &options).unwrap();
    assert_eq!(
        (
            report.num_checked(),
            report.num_failed(),
            report.num_unreadable()
        ),
        (4, 3, 2)
    );
    assert!(
        report.findings()[0]
            .to_string()
            .starts_with("batchable: graph 2 in 10jk.pt")
    );
    assert_refused(
        report.require_readable(),
        ErrorKind::Malformed,
        &["2 files", "2abc.pt, 11.pt"],
    );
    let overview = describe(&dataset, &DescribeOptions::new()).unwrap();
    assert_refused(
        overview.require_readable(),
        ErrorKind::Malformed,
        &["2abc.pt", "11.pt"],
    );

    let job = |index| {
        validate(
            &dataset,
            &options
                .clone()
                .selection(Selection::shard(Shard::new(index, 2).unwrap())),
        )
        .unwrap()
    };
    assert_eq!(
        stable_json(&merge([job(0), job(1)]).unwrap()),
        stable_json(&report)
    );

    let (saved, sound) = (
        folder.path().join("report.json"),
        folder.path().join("sound"),
    );
    report.save(&saved).unwrap();
    let flagged = flagged_graphs(&saved, &dataset).unwrap();
    convert(&dataset, &sound, &ConvertOptions::new().exclude(flagged)).unwrap();
    assert!(
        read_all(&Dataset::open(sound).unwrap())
            .unwrap()
            .iter()
            .flat_map(Graph::source)
            .eq(["3def.pt"])
    );
}

#[test]
fn a_report_flags_more_graphs_than_it_lists_and_only_of_its_own_data() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let dataset = mostly_broken(1800);
    let report = validate(&dataset, &all().schema(Schema::pyg())).unwrap();
    report.save(&file).unwrap();
    let broken: Vec<_> = (0..1800).filter(|index| index % 3 != 0).collect();
    assert_eq!(flagged_graphs(&file, &dataset).unwrap(), broken);
    assert!(report.failed_graphs().eq(broken));

    assert_refused(
        flagged_graphs(&file, &mostly_broken(1801)),
        ErrorKind::InvalidArgument,
        &["other data"],
    );
    assert_refused(
        flagged_graphs(fixture("v1/report-0.json"), &open("list.pt")),
        ErrorKind::Unsupported,
        &["make it again"],
    );
}

#[test]
fn a_datasets_root_opens_and_its_files_are_splits() {
    let root = folder(&[
        ("collated.pt", "processed/test.pt"),
        ("list.pt", "processed/train.pt"),
        ("refused/weights.pt", "processed/pre_filter.pt"),
    ]);
    let graphs = read_all(&Dataset::open(root.path()).unwrap()).unwrap();
    assert!(
        graphs
            .iter()
            .flat_map(Graph::split)
            .eq(["test", "test", "test", "train", "train", "train"])
    );
}

#[test]
fn a_folder_of_pickles_has_one_graph_or_one_split_in_each() {
    let singles = folder(&[
        ("everyday/private.pkl", "10.pkl"),
        ("everyday/private.pkl", "9.PICKLE"),
    ]);
    let graphs = read_all(&Dataset::open(singles.path()).unwrap()).unwrap();
    assert!(
        graphs
            .iter()
            .flat_map(Graph::source)
            .eq(["9.PICKLE", "10.pkl"])
    );

    let root = folder(&[
        ("everyday/hetero.pkl", "raw.pkl"),
        ("everyday/statistics.pkl", "processed/statistics.pkl"),
        ("everyday/loader.pkl", "processed/test.pkl"),
        ("everyday/nested.pkl", "processed/train.pkl"),
    ]);
    let dataset = Dataset::open(root.path()).unwrap();
    let graphs = read_all(&dataset).unwrap();
    assert!(
        graphs
            .iter()
            .flat_map(Graph::split)
            .eq(["test", "test", "train", "train", "train"])
    );
    assert_eq!(
        dataset.warnings(),
        ["left out statistics.pkl, a dict of 2 items, which holds no graph"]
    );
    assert!(dataset.has_file(root.path().join("processed/statistics.pkl")));

    let train = root.path().join("processed/train.pkl");
    fs::write(&train, &fs::read(&train).unwrap()[..999]).unwrap();
    assert_refused(
        Dataset::open(root.path()),
        ErrorKind::Malformed,
        &["train.pkl", "cut short"],
    );
}

#[test]
fn pickles_beside_pt_files_shift_no_index_and_are_named() {
    let folder = folder(&[("everyday/private.pkl", "0.pkl"), ("single.pt", "1.pt")]);
    let dataset = Dataset::open(folder.path()).unwrap();
    let graphs = read_all(&dataset).unwrap();
    assert!(graphs.iter().flat_map(Graph::source).eq(["1.pt"]));
    assert!(dataset.warnings()[0].starts_with("left out 0.pkl"));
}
