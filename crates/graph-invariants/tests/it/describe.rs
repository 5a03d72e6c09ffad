//! The overview of a dataset, and schema files.

use std::collections::BTreeMap;
use std::fs;

use graph_invariants::{
    Dataset, DescribeOptions, DescribeReport, Dim, ErrorKind, Graph, Result, Scalar, Schema,
    Tensor, describe, validate,
};

use crate::support::{all, assert_refused, edited, everyday, fixture, on_threads, open};
use crate::validation::mostly_broken;

fn overview(dataset: &Dataset) -> DescribeReport {
    describe(dataset, &DescribeOptions::new()).unwrap()
}

fn schema(text: &str) -> Result<Schema> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, text).unwrap();
    Schema::open(&file)
}

fn failing(schema: Schema, graph: Graph) -> Vec<String> {
    let report = validate(&Dataset::from_graphs([graph]), &all().schema(schema)).unwrap();
    report.findings().iter().map(ToString::to_string).collect()
}

#[test]
fn the_sizes_are_numpys() {
    let expected = fs::read(fixture("everyday/nested-sizes.json")).unwrap();
    let expected: BTreeMap<String, Vec<f64>> = serde_json::from_slice(&expected).unwrap();
    let report = overview(&open("everyday/nested.pt"));
    assert_eq!(report.sizes().len(), 3);
    for size in report.sizes() {
        let figures = [size.mean(), size.std()]
            .into_iter()
            .chain(size.quantiles());
        assert!(
            figures
                .zip(&expected[size.name()])
                .all(|(found, expected)| (found - expected).abs() < 1e-12),
            "{size:?}"
        );
    }
}

#[test]
fn attributes_have_their_kinds_shapes_ranges_and_labels() {
    let report = overview(&open("everyday/nested.pt"));
    let attribute = |name| report.attribute(name).unwrap();
    assert_eq!(
        attribute("x").range(),
        Some([&Scalar::Float(0.0), &Scalar::Float(11.0)])
    );
    assert_eq!(
        attribute("edge_index").shape().unwrap(),
        [Dim::Fixed(2), Dim::Edges]
    );
    assert_eq!(attribute("distances").shape().unwrap(), [Dim::Nodes; 2]);
    assert_eq!(attribute("residues").shape().unwrap(), [Dim::Any]);
    assert_eq!(attribute("distances").kinds(), ["NumPy float64"]);
    assert_eq!(
        attribute("y").label_counts(),
        Some(&[(0, 2), (1, 1)].into())
    );
    assert_eq!(attribute("root_index").label_counts(), None);

    let labels = |values: Vec<f32>| {
        overview(&Dataset::from_graphs([
            Graph::new().with("y", Tensor::from(values))
        ]))
        .attributes()[0]
            .clone()
    };
    let with_gaps = labels(vec![1.0, f32::NAN, 1.0]);
    assert_eq!(
        (with_gaps.non_finite(), with_gaps.label_counts()),
        (1, Some(&[(1, 2)].into()))
    );
    assert_eq!(labels(vec![1.0, 0.5]).label_counts(), None);
}

#[test]
fn the_overview_is_the_same_on_any_threads() {
    let json = |threads| {
        on_threads(threads, || {
            serde_json::to_value(overview(&mostly_broken(100))).unwrap()
        })
    };
    assert_eq!(json(1), json(8));
}

#[test]
fn a_dataset_passes_its_own_schema_and_other_data_does_not() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for name in ["hetero", "adjacency", "nested"] {
        let dataset = open(&format!("everyday/{name}.pt"));
        overview(&dataset).save_schema(&file).unwrap();
        let report = validate(&dataset, &all().schema(Schema::open(&file).unwrap())).unwrap();
        assert!(report.passed(), "{name}: {:?}", report.findings());
    }
    let other = edited(&everyday("nested")[0], "y", |y: &mut [i64]| y[0] = 2);
    assert_eq!(
        failing(Schema::open(&file).unwrap(), other),
        ["y_in_range: graph 0: y: found 2, expected a value from 0 to 1"]
    );
}

#[test]
fn a_stored_schema_of_version_1_still_makes_its_checks() {
    let schema = || Schema::open(fixture("stored/schema-1.json")).unwrap();
    let sound = everyday("splits").remove(0);
    assert!(failing(schema(), sound.clone()).is_empty());

    let wide = Tensor::from_vec([2, 3], vec![f64::NAN; 6]).unwrap();
    let other = sound.with("x", wide).with("y", Tensor::from(vec![2_i64]));
    let findings = failing(schema(), other).join("\n");
    for check in ["x_Nx2", "x_float32", "finite_values", "y_in_range"] {
        assert!(findings.contains(check), "{findings}");
    }
}

#[test]
fn a_schema_that_a_user_typed() {
    let typed = "\u{feff}{\"fields\": {\"author.x\": {\"shape\": [\"N\", 9], \"max\": 1}, \"w\": {\"optional\": true}}}\r\n";
    assert_eq!(
        failing(schema(typed).unwrap(), everyday("hetero").remove(0)),
        ["author.x_Nx9: graph 0: author.x: found shape [2, 2], expected shape [2, 9]"]
    );
}

#[test]
fn a_schema_that_would_check_less_than_it_seems_to_is_refused() {
    for (text, kind, word) in [
        (
            r#"{"fields": {"x": {"dtpye": "int64"}}}"#,
            ErrorKind::Malformed,
            "dtpye",
        ),
        (
            r#"{"fields": {"x": {"shape": ["M"]}}}"#,
            ErrorKind::Malformed,
            "\"M\"",
        ),
        (
            r#"{"fields": {"x": {"min": 2, "max": 1}}}"#,
            ErrorKind::Malformed,
            "above",
        ),
        (
            r#"{"require": ["tidy"]}"#,
            ErrorKind::InvalidArgument,
            "tidy",
        ),
        (
            r#"{"version": 2, "new": 1}"#,
            ErrorKind::Unsupported,
            "version 2",
        ),
        ("{}", ErrorKind::Malformed, "no check"),
    ] {
        assert_refused(schema(text), kind, &[word]);
    }
}
