//! One graph in a report.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::{Invariants, Parity};

/// Everything that was found out about one graph.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    index: usize,
    passed: bool,
    metadata: BTreeMap<String, Json>,
    invariants: Invariants,
    #[serde(skip_serializing_if = "Option::is_none")]
    parity: Option<Parity>,
}

impl Sample {
    pub(crate) fn new(
        index: usize,
        metadata: BTreeMap<String, Json>,
        invariants: Invariants,
        parity: Option<Parity>,
    ) -> Self {
        Self {
            index,
            passed: invariants.passed() && parity.as_ref().is_none_or(Parity::passed),
            metadata,
            invariants,
            parity,
        }
    }

    /// The graph's index in the dataset.
    pub fn index(&self) -> usize {
        self.index
    }

    /// Whether the graph passes its checks, and parity if it was compared.
    pub fn passed(&self) -> bool {
        self.passed
    }

    /// The graph's plain values, such as identifiers and scores, by name.
    pub fn metadata(&self) -> &BTreeMap<String, serde_json::Value> {
        &self.metadata
    }

    /// The results of the schema's checks.
    pub fn invariants(&self) -> &Invariants {
        &self.invariants
    }

    /// The comparison with the legacy graph, if there is one of this index.
    pub fn parity(&self) -> Option<&Parity> {
        self.parity.as_ref()
    }
}
