//! What is asked of any dataset that opens.

use graph_invariants::{
    Dataset, DescribeOptions, Schema, Selection, ValidateOptions, describe, validate,
};

/// Validation may fail, but a dataset that can be read equals itself.
pub fn exercise(dataset: &Dataset) {
    _ = describe(dataset, &DescribeOptions::new());
    let more = [
        "edge_attr_symmetric",
        "no_isolated_nodes",
        "no_duplicate_edges",
        "all_finite",
    ];
    let training = more
        .into_iter()
        .try_fold(Schema::training(), Schema::require);
    for schema in [Schema::docking(), training.unwrap()] {
        let options = ValidateOptions::new()
            .schema(schema.require("edges_complete").unwrap())
            .selection(Selection::sample(4, 0))
            .legacy(dataset.clone())
            .exact(true);
        let Ok(report) = validate(dataset, &options) else {
            return;
        };
        let records = report
            .samples()
            .iter()
            .flat_map(|sample| sample.parity().unwrap().records());
        for (name, record) in records {
            assert!(
                record.passed() || record.reason() == Some("opaque_object"),
                "{name}: {record}"
            );
        }
    }
}
