//! One graph in a report.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::excerpt::Room;
use super::{Invariants, Parity};
use crate::{Graph, Value};

/// The results for one graph in a [`ValidateReport`](crate::ValidateReport).
///
/// ```
/// use graph_invariants::{Dataset, Selection, ValidateOptions, validate};
///
/// let poses = Dataset::open("tests/fixtures/v1/docking")?;
/// let report = validate(&poses, &ValidateOptions::new().selection(Selection::indices([7])))?;
///
/// let sample = &report.samples()[0];
/// assert_eq!((sample.index(), sample.passed()), (7, false));
/// assert!(sample.metadata().contains_key("complex_id"));
/// assert_eq!(sample.invariants().failure("finite_values").unwrap().node(), Some(5));
/// # Ok::<(), graph_invariants::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    index: usize,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    source: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    split: Option<String>,
    passed: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    error: Option<String>,
    metadata: BTreeMap<String, Json>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    metadata_cut: Vec<String>,
    invariants: Invariants,
    #[serde(skip_serializing_if = "Option::is_none")]
    parity: Option<Parity>,
}

impl Sample {
    pub(crate) fn new<'a>(
        index: usize,
        graph: &Graph,
        values: impl Iterator<Item = (&'a str, &'a Value)>,
        invariants: Invariants,
        parity: Option<Parity>,
    ) -> Self {
        let (mut metadata, mut metadata_cut) = (BTreeMap::new(), Vec::new());
        let mut room = Room::new();
        for (name, value) in values {
            let json = room.fit(value).unwrap_or_else(|excerpt| {
                metadata_cut.push(name.to_owned());
                Json::String(excerpt)
            });
            metadata.insert(name.to_owned(), json);
        }
        Self {
            index,
            source: graph.source().map(str::to_owned),
            split: graph.split().map(str::to_owned),
            error: None,
            passed: invariants.passed() && parity.as_ref().is_none_or(Parity::passed),
            metadata,
            metadata_cut,
            invariants,
            parity,
        }
    }

    /// A graph whose file could not be read, so that none of the `invariants` was checked.
    pub(crate) fn unreadable(
        index: usize,
        source: String,
        error: &core_tensor::Error,
        invariants: Invariants,
    ) -> Self {
        Self {
            source: Some(source),
            passed: false,
            error: Some(error.to_string()),
            ..Self::new(index, &Graph::new(), std::iter::empty(), invariants, None)
        }
    }

    /// Returns the name of the graph's own file, or its key in a dict of graphs.
    pub fn source(&self) -> Option<&str> {
        self.source.as_deref()
    }

    /// Returns the split that the graph was saved in.
    pub fn split(&self) -> Option<&str> {
        self.split.as_deref()
    }

    /// Returns why the graph's file could not be read, if it could not.
    pub fn error(&self) -> Option<&str> {
        self.error.as_deref()
    }

    /// Returns the graph's index in the dataset.
    pub fn index(&self) -> usize {
        self.index
    }

    /// Returns whether the graph passes its checks, and parity if it was compared.
    pub fn passed(&self) -> bool {
        self.passed
    }

    /// Returns the graph's plain values, such as identifiers and scores, by name.
    pub fn metadata(&self) -> &BTreeMap<String, serde_json::Value> {
        &self.metadata
    }

    /// Returns the names of the values that were truncated, since a sample holds at most 32 KiB.
    /// [`metadata`](Self::metadata) has the start of each, as text.
    pub fn metadata_cut(&self) -> &[String] {
        &self.metadata_cut
    }

    /// Returns the results of the schema's checks.
    pub fn invariants(&self) -> &Invariants {
        &self.invariants
    }

    /// Returns the comparison with the legacy graph, if there is one of this index.
    pub fn parity(&self) -> Option<&Parity> {
        self.parity.as_ref()
    }
}
