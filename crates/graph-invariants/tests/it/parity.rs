use graph_invariants::{
    Attribute, ErrorKind, Graph, ParityRecord, Tensor, ValidateOptions, Value, compare_graphs,
};

use crate::support::{assert_refused, edge_index};

fn record(
    actual: impl Into<Attribute>,
    expected: impl Into<Attribute>,
    exact: bool,
) -> ParityRecord {
    let (actual, expected) = (
        Graph::new().with("a", actual),
        Graph::new().with("a", expected),
    );
    let parity = compare_graphs(&actual, &expected, &ValidateOptions::new().exact(exact));
    let record = parity.unwrap().get("a").unwrap().clone();
    let stored = serde_json::to_string(&record).unwrap();
    assert_eq!(
        serde_json::to_string(&serde_json::from_str::<ParityRecord>(&stored).unwrap()).unwrap(),
        stored
    );
    record
}

fn floats(values: &[f32]) -> Tensor {
    values.to_vec().into()
}

#[test]
fn tensors_pass_within_the_tolerance() {
    assert!(
        record(
            floats(&[1.0, f32::NAN]),
            floats(&[1.000001, f32::NAN]),
            false
        )
        .passed()
    );
    let beyond = record(floats(&[1.0, 2.0]), floats(&[1.0, 2.5]), false);
    assert_eq!(beyond.comparison().unwrap().max_abs(), Some(0.5));
    assert!(
        beyond
            .to_string()
            .starts_with("1 beyond tolerance, worst at [1]")
    );
}

#[test]
fn exactness_tells_minus_zero_from_zero_and_not_nan_from_itself() {
    assert!(record(floats(&[f32::NAN]), floats(&[f32::NAN]), true).passed());
    let signs = record(floats(&[1.0, 0.0]), floats(&[1.0, -0.0]), true);
    assert_eq!(
        (signs.passed(), signs.reason()),
        (false, Some("bits_differ"))
    );
    assert_eq!(signs.to_string(), "the bits differ, first at [1]");
}

#[test]
fn another_shape_dtype_or_kind_fails() {
    assert_eq!(
        record(floats(&[1.0]), floats(&[]), false).reason(),
        Some("shape_mismatch")
    );
    assert_eq!(
        record(floats(&[1.0]), 1.0, false).reason(),
        Some("field_is_not_tensor")
    );
    let dtypes = record(floats(&[1.0]), Tensor::from(vec![1.0_f64]), false);
    assert_eq!(dtypes.to_string(), "found float32, expected float64");
}

#[test]
fn plain_values_compare_as_in_python() {
    let dict = |keys: [i64; 2]| Value::Dict(keys.map(|key| (key.into(), Value::None)).into());
    assert!(record(dict([1, 2]), dict([2, 1]), true).passed());
    assert!(!record(dict([1, 2]), dict([1, 3]), false).passed());
    assert!(record(vec![f64::NAN], vec![f64::NAN], false).passed());
    assert!(!record(vec![1], vec![1, 2], false).passed());
    assert!(record(3, 3.0, false).passed() && !record(3, 3.0, true).passed());
    assert!(!record((1 << 53) + 1, 2_f64.powi(53), false).passed());
    assert_eq!(
        record("a", "b", false).to_string(),
        r#"found "a", expected "b""#
    );
}

#[test]
fn an_opaque_object_fails_and_an_undecoded_tensor_is_an_error() {
    let opaque = || Attribute::Opaque("a molecule".into());
    assert_eq!(
        record(opaque(), opaque(), false).reason(),
        Some("opaque_object")
    );

    let graph = Graph::new().with("adj", Attribute::Undecoded("it is sparse".into()));
    let options = ValidateOptions::new();
    assert_refused(
        compare_graphs(&graph, &graph, &options),
        ErrorKind::Unsupported,
        &["adj", "sparse"],
    );
    assert!(
        compare_graphs(&graph, &graph, &options.ignore(["adj"]))
            .unwrap()
            .passed()
    );
}

#[test]
fn an_attribute_on_one_side_only_fails() {
    let (new, old) = (Graph::new().with("new", 1), Graph::new().with("old", 1));
    let parity = compare_graphs(&new, &old, &ValidateOptions::new()).unwrap();
    let reasons: Vec<_> = parity
        .records()
        .map(|(name, record)| (name, record.reason().unwrap()))
        .collect();
    assert_eq!(
        reasons,
        [
            ("new", "missing_in_legacy_graph"),
            ("old", "missing_in_compact_graph")
        ]
    );
}

#[test]
fn node_counts_compare_by_value() {
    let inferred = Graph::new().with("edge_index", edge_index(&[(0, 2)]));
    let passes = |count| {
        let stated = inferred.clone().with_num_nodes(count);
        compare_graphs(&inferred, &stated, &ValidateOptions::new().exact(true))
            .unwrap()
            .passed()
    };
    assert!(passes(3) && !passes(4));
}
