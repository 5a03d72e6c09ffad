//! Uses the whole public API, as a program written for the first release would. Only ever add to it.

use std::collections::BTreeMap;
use std::fs::File;
use std::ops::ControlFlow;
use std::path::Path;

use graph_invariants::{
    Attribute, CompactWriter, Comparison, ConvertOptions, ConvertReport, DType, Dataset, Dim,
    Element, Error, ErrorKind, Failure, Field, Finding, Graph, Invariants, Mismatch, Monitor,
    Outcome, Parity, ParityRecord, Position, Progress, Result, Sample, Scalar, Schema, Selection,
    Shape, Shard, Tensor, Unit, ValidateOptions, ValidateReport, Value, check_graph,
    compare_graphs, convert, merge, validate,
};

use crate::support::fixture;

fn column<T: Element>(values: Vec<T>) -> Tensor {
    Tensor::from(values)
}

fn graph(last: f32) -> Graph {
    Graph::new()
        .with("x", column(vec![1.0, last]))
        .with("id", "g")
}

fn monitor() -> Monitor {
    Monitor::new(|progress: Progress| {
        assert_eq!(progress.unit(), Unit::Items);
        ControlFlow::Continue(())
    })
}

#[test]
fn types_cross_threads() {
    fn shareable<T: Send + Sync + std::fmt::Debug + 'static>() {}
    shareable::<(
        Dataset,
        Graph,
        Schema,
        Field,
        Selection,
        CompactWriter,
        Error,
    )>();
    shareable::<(
        ConvertOptions,
        ConvertReport,
        ValidateOptions,
        ValidateReport,
    )>();
}

#[test]
fn graphs_and_values() {
    let mut graph = Graph::default()
        .with_num_nodes(2)
        .with("flag", true)
        .with("count", 3_i64);
    graph.insert("x", Attribute::Tensor(column(vec![1_u8, 2])));
    graph.insert(
        String::from("names"),
        Attribute::Value(vec![String::from("a")].into()),
    );
    assert!(matches!(
        graph.remove("flag"),
        Some(Attribute::Value(Value::Bool(true)))
    ));
    assert_eq!(
        (
            graph.num_nodes(),
            graph.explicit_num_nodes(),
            graph.num_edges()
        ),
        (2, Some(2), 0)
    );
    assert_eq!((graph.attributes().len(), graph.tensors().count()), (3, 1));
    assert_eq!(
        graph.tensor("x").map(Tensor::shape),
        Shape::new([2]).ok().as_ref()
    );
    assert_eq!(graph.value("count").and_then(Value::as_f64), Some(3.0));
    assert!(
        graph
            .get("x")
            .is_some_and(|x| x.as_tensor().is_some() && x.as_value().is_none())
    );
    for other in [
        Attribute::Opaque(String::new()),
        Attribute::Undecoded(String::new()),
    ] {
        assert!(other.as_tensor().is_none());
    }

    let items = vec![
        Value::None,
        Value::Float(f64::NAN),
        0.5.into(),
        Value::List(Vec::new()),
    ];
    let value = Value::Dict(vec![(Value::Int(1), Value::Tuple(items))]);
    assert_eq!(value.to_string(), r#"{"1":[null,"nan",0.5,[]]}"#);
    assert!(value.to_json().is_object());
    assert_eq!(Value::Text("a".into()).as_str(), Some("a"));
}

#[test]
fn datasets() -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let (first, second) = (scratch.path().join("first"), scratch.path().join("second"));
    let options = ConvertOptions::default()
        .cutoff(5.0)
        .shard_graphs(1)
        .ignore(["id"])
        .monitor(monitor());
    let mut writer = CompactWriter::create(&first, &options)?;
    writer.push(graph(2.0))?;
    let report: ConvertReport = writer.finish()?;
    assert_eq!(
        (report.num_graphs(), report.num_shards(), report.cutoff()),
        (1, 1, 5.0)
    );
    assert!(report.tensor_bytes() == 8 && report.stored_bytes() > 0);

    let dataset = Dataset::open(&first)?;
    assert_eq!(
        (dataset.len(), dataset.is_empty(), dataset.cutoff()),
        (1, false, Some(5.0))
    );
    assert!(dataset.path() == Some(&first) && dataset.has_file(first.join("manifest.json")));
    assert_eq!(convert(&dataset, second, &ConvertOptions::new())?, report);
    dataset
        .get(0)?
        .export(scratch.path().join("graph.safetensors"))?;
    assert_eq!(
        Dataset::from_reader(File::open(fixture("list.pt"))?)?
            .iter()
            .len(),
        3
    );
    Ok(())
}

#[test]
fn schemas_and_checks() -> Result<()> {
    let planted = Failure::new(1, "2").in_field("x").at_node(3).at_edge(4);
    let outcome = Outcome::from(Some(planted.clone()));
    let results = [&Outcome::Holds, &outcome, &Outcome::Unknown].map(Outcome::holds);
    assert_eq!(results, [Some(true), Some(false), None]);
    assert_eq!(outcome, Outcome::Fails(planted));

    let schema = Schema::default()
        .field(
            Field::new("x")
                .shape([Dim::Nodes])
                .dtype(DType::F32)
                .dtype_group("inputs")
                .finite(),
        )
        .field(Field::new("w").rows(Dim::Edges).optional())
        .require("no_self_edges")?
        .check("mine", move |_: &Graph| outcome.clone());
    let invariants: Invariants =
        check_graph(&graph(2.0), &ValidateOptions::default().schema(schema))?;
    assert_eq!(
        (
            invariants.passed(),
            invariants.checks().len(),
            invariants.failures().len()
        ),
        (false, 6, 1)
    );
    let failure = invariants.failure("mine").unwrap();
    assert_eq!(
        (failure.field(), failure.node(), failure.edge()),
        (Some("x"), Some(3), Some(4))
    );
    assert_eq!((failure.found(), failure.expected()), ("1", "2"));

    let schemas = [
        Schema::new(),
        Schema::pyg(),
        Schema::docking(),
        Schema::docking_with_features(1),
    ];
    assert_eq!(
        schemas.map(|schema| schema.check_names().len()),
        [0, 6, 25, 25]
    );
    assert_eq!(Dim::Fixed(3).to_string(), "3");
    Ok(())
}

#[test]
fn parity() -> Result<()> {
    let parity: Parity = compare_graphs(&graph(2.0), &graph(3.0), &ValidateOptions::new())?;
    assert_eq!((parity.passed(), parity.records().len()), (false, 2));
    let record: &ParityRecord = parity.get("x").unwrap();
    assert_eq!((record.passed(), record.reason()), (false, None));
    let worst: Option<&Mismatch> = record.comparison().and_then(Comparison::worst);
    let actual: &Scalar = worst.unwrap().actual();
    assert!(record.to_string().contains(&actual.to_string()));
    Ok(())
}

#[test]
fn reports() -> Result<()> {
    let options = ValidateOptions::new()
        .schema(Schema::pyg())
        .selection(Selection::shard(Shard::new(0, 1)?))
        .legacy(Dataset::from_graphs([graph(3.0)]))
        .cutoff(4.0)
        .atol(0.0)
        .rtol(0.0)
        .exact(true)
        .ignore(["unused"])
        .monitor(monitor());
    let part = validate(&Dataset::from_graphs([graph(2.0)]), &options)?;
    assert_eq!(
        (part.shard(), part.indices()),
        (Some(Shard::default()), None)
    );
    let file = tempfile::NamedTempFile::new()?;
    part.save(file.path())?;

    let report = merge([ValidateReport::open(file.path())?])?;
    assert_eq!(
        (
            report.passed(),
            report.num_graphs(),
            report.legacy_num_graphs()
        ),
        (false, 1, Some(1))
    );
    assert_eq!(
        (
            report.num_checked(),
            report.num_failed(),
            report.num_inexact()
        ),
        (1, 1, Some(1))
    );
    assert_eq!(
        (report.total_nodes(), report.total_edges(), report.cutoff()),
        (2, 0, 4.0)
    );
    let counts: &BTreeMap<String, usize> = report.failure_counts();
    assert_eq!(counts.values().sum::<usize>(), 0);

    let finding: &Finding = &report.findings()[0];
    assert_eq!(
        (
            finding.name(),
            finding.is_parity(),
            finding.graphs(),
            finding.first_graph()
        ),
        ("x", true, 1, 0)
    );
    assert!(finding.to_string().ends_with(finding.detail()));
    let sample: &Sample = &report.samples()[0];
    assert_eq!(
        (
            sample.index(),
            sample.passed(),
            sample.invariants().passed()
        ),
        (0, false, true)
    );
    assert!(sample.parity().is_some() && sample.metadata()["id"] == "g");
    Ok(())
}

#[test]
fn selections() -> Result<()> {
    let parsed = ":".parse()?;
    for selection in [
        Selection::all(),
        Selection::default(),
        Selection::sample(2, 1),
        Selection::indices(0..2),
        parsed,
    ] {
        assert_eq!(selection.resolve(2)?, [0, 1]);
    }
    Ok(())
}

#[test]
fn errors() {
    let error: Error = Dataset::open("absent.pt").unwrap_err();
    assert_eq!(
        (error.kind(), error.path()),
        (ErrorKind::Io, Some(Path::new("absent.pt")))
    );
    assert_eq!(error.position(), None::<Position>);
    assert!(error.clone().to_string().ends_with(error.message()));
    let error: Box<dyn std::error::Error> = Error::from(core_tensor::Error::from(error)).into();
    assert!(error.to_string().starts_with("absent.pt: "));
}
