//! How a graph compares with its legacy twin.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::ParityRecord;

/// How two graphs compare, with a record for each attribute that either of them has.
///
/// ```
/// use graph_invariants::{Graph, ValidateOptions, compare_graphs};
///
/// let actual = Graph::new().with("name", "ozone").with("charge", 0);
/// let expected = Graph::new().with("name", "ozone");
/// let parity = compare_graphs(&actual, &expected, &ValidateOptions::new())?;
/// assert!(!parity.passed());
/// assert!(parity.get("name").unwrap().passed());
/// assert_eq!(parity.get("charge").unwrap().reason(), Some("missing_in_legacy_graph"));
/// # Ok::<(), graph_invariants::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Parity(BTreeMap<String, ParityRecord>);

impl Parity {
    pub(crate) fn new(records: BTreeMap<String, ParityRecord>) -> Self {
        Self(records)
    }

    /// Returns whether every attribute passes.
    pub fn passed(&self) -> bool {
        self.0.values().all(ParityRecord::passed)
    }

    /// Returns the record of one attribute. Node counts are under `num_nodes` if either graph
    /// states its count, or if they differ.
    pub fn get(&self, attribute: &str) -> Option<&ParityRecord> {
        self.0.get(attribute)
    }

    /// Returns the name of each attribute with its record.
    pub fn records(&self) -> impl ExactSizeIterator<Item = (&str, &ParityRecord)> {
        self.0.iter().map(|(name, record)| (name.as_str(), record))
    }
}
