use std::fmt::Debug;
use std::fs;
use std::path::{Path, PathBuf};

use graph_invariants::{
    Attribute, ConvertOptions, Dataset, Element, ErrorKind, Graph, Result, Schema, Selection,
    Tensor, ValidateOptions, ValidateReport, convert, validate,
};
use proptest::test_runner::{Config, RngSeed};
use tempfile::TempDir;

pub(crate) fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/fixtures")
        .join(name)
}

pub(crate) fn open(name: &str) -> Dataset {
    Dataset::open(fixture(name)).unwrap()
}

/// The graphs of one of the ordinary PyG files.
pub(crate) fn everyday(name: &str) -> Vec<Graph> {
    read_all(&open(&format!("everyday/{name}.pt"))).unwrap()
}

/// The findings of one required check on top of the `pyg` schema, as they print.
pub(crate) fn findings(check: &str, graphs: &[Graph]) -> Vec<String> {
    let options = all().schema(Schema::pyg().require(check).unwrap());
    let report = validate(&Dataset::from_graphs(graphs.to_vec()), &options).unwrap();
    report.findings().iter().map(ToString::to_string).collect()
}

pub(crate) fn read_all(dataset: &Dataset) -> Result<Vec<Graph>> {
    dataset.iter().collect()
}

pub(crate) fn compact(graphs: &[Graph], options: &ConvertOptions) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    convert(
        &Dataset::from_graphs(graphs.to_vec()),
        folder.path(),
        options,
    )
    .unwrap();
    folder
}

/// The name and the bytes of each file in a folder.
pub(crate) fn contents(folder: &Path) -> Vec<(String, Vec<u8>)> {
    let file = |entry: fs::DirEntry| {
        let name = entry.file_name().into_string().unwrap();
        (name, fs::read(entry.path()).unwrap())
    };
    let mut files: Vec<_> = fs::read_dir(folder).unwrap().flatten().map(file).collect();
    files.sort();
    files
}

pub(crate) fn all() -> ValidateOptions {
    ValidateOptions::new().selection(Selection::all())
}

/// A copy of the graph in which one tensor's values were changed.
pub(crate) fn edited<T: Element>(graph: &Graph, name: &str, edit: impl FnOnce(&mut [T])) -> Graph {
    let tensor = graph.tensor(name).unwrap();
    let mut values = tensor.values::<T>().unwrap().into_owned();
    edit(&mut values);
    graph
        .clone()
        .with(name, Tensor::from_vec(tensor.shape(), values).unwrap())
}

pub(crate) fn edge_index(edges: &[(i64, i64)]) -> Tensor {
    let (sources, targets): (Vec<_>, Vec<_>) = edges.iter().copied().unzip();
    Tensor::from_vec([2, edges.len()], [sources, targets].concat()).unwrap()
}

/// A report as JSON, without the figures that differ from run to run.
pub(crate) fn stable_json(report: &ValidateReport) -> serde_json::Value {
    let mut json = serde_json::to_value(report).unwrap();
    json.as_object_mut()
        .unwrap()
        .retain(|key, _| !key.starts_with("rss_"));
    json
}

pub(crate) fn on_threads<T: Send>(count: usize, work: impl FnOnce() -> T + Send) -> T {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(count).build();
    pool.unwrap().install(work)
}

pub(crate) fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..Config::default()
    }
}

/// Compares names, order, bits and stated counts, without the crate's own parity.
#[track_caller]
pub(crate) fn assert_same(actual: &[Graph], expected: &[Graph]) {
    let spelled = |graph: &Graph| {
        let spell = |(name, attribute): (&str, &Attribute)| match attribute.as_tensor() {
            Some(t) => (
                format!("{name} {} {}", t.dtype(), t.shape()),
                t.bytes().into_owned(),
            ),
            None => (format!("{name} {attribute:?}"), Vec::new()),
        };
        let within = graph
            .all_tensors()
            .map(|(_, tensor)| tensor.bytes().into_owned());
        (
            within.collect::<Vec<_>>(),
            graph.explicit_num_nodes(),
            graph.attributes().map(spell).collect::<Vec<_>>(),
        )
    };
    assert_eq!(actual.len(), expected.len());
    for (index, (actual, expected)) in actual.iter().zip(expected).enumerate() {
        assert!(
            spelled(actual) == spelled(expected),
            "graph {index}: {actual:?} is not {expected:?}"
        );
    }
}

#[track_caller]
pub(crate) fn assert_refused<T: Debug>(result: Result<T>, kind: ErrorKind, words: &[&str]) {
    let error = result.unwrap_err();
    assert_eq!(error.kind(), kind, "{error}");
    for word in words {
        assert!(
            error.to_string().contains(word),
            "{word:?} is not in {error}"
        );
    }
}
