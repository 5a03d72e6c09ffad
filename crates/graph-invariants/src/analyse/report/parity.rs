//! How a graph compares with its legacy twin.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::ParityRecord;

/// A record for each attribute that either of two graphs has.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Parity(BTreeMap<String, ParityRecord>);

impl Parity {
    pub(crate) fn new(records: BTreeMap<String, ParityRecord>) -> Self {
        Self(records)
    }

    /// Whether every attribute passes.
    pub fn passed(&self) -> bool {
        self.0.values().all(ParityRecord::passed)
    }

    /// The record of one attribute. Node counts are under `num_nodes` if either graph states its
    /// count, or if they differ.
    pub fn get(&self, attribute: &str) -> Option<&ParityRecord> {
        self.0.get(attribute)
    }

    /// Every record, by the attribute's name.
    pub fn records(&self) -> impl ExactSizeIterator<Item = (&str, &ParityRecord)> {
        self.0.iter().map(|(name, record)| (name.as_str(), record))
    }
}
