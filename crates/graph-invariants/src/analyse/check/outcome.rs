//! What one check says of one graph.

use std::fmt::{self, Display};

use core_tensor::escape_controls;
use serde::{Deserialize, Serialize};

use crate::model::Store;

/// The result of one check. A graph passes only if every check holds.
///
/// ```
/// use graph_invariants::{Failure, Outcome};
///
/// let self_loops = [false, true, false];
/// let first = self_loops.iter().position(|&is_loop| is_loop);
/// let outcome = Outcome::from(first.map(|edge| Failure::new("a loop", "none").at_edge(edge)));
/// assert_eq!(outcome.holds(), Some(false));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// The graph satisfies the check.
    Holds,
    /// It does not, first at this place.
    Fails(Failure),
    /// The check cannot be made, say because a field that it reads is missing.
    Unknown,
}

/// Where a check first fails, with what was found there and what was expected.
///
/// ```
/// use graph_invariants::Failure;
///
/// let failure = Failure::new(7, "at most 4 bonds").at_node(12);
/// assert_eq!(failure.to_string(), "node 12: found 7, expected at most 4 bonds");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Failure {
    #[serde(skip_serializing_if = "Option::is_none")]
    field: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    node: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    edge: Option<usize>,
    found: String,
    expected: String,
}

impl Outcome {
    /// Returns `Some(true)` if the check holds, `Some(false)` if it fails, and `None` if it cannot
    /// be made.
    pub fn holds(&self) -> Option<bool> {
        match self {
            Self::Holds => Some(true),
            Self::Fails(_) => Some(false),
            Self::Unknown => None,
        }
    }

    pub(super) fn map_failure(self, change: impl FnOnce(Failure) -> Failure) -> Self {
        match self {
            Self::Fails(failure) => Self::Fails(change(failure)),
            other => other,
        }
    }

    /// The outcome of two conditions that share a name: the first failure, else any doubt.
    pub(super) fn and(self, later: Self) -> Self {
        match (&self, &later) {
            (Self::Fails(_), _) | (_, Self::Holds) => self,
            _ => later,
        }
    }
}

/// A search for the first offender: the check holds if it found none.
impl From<Option<Failure>> for Outcome {
    fn from(first: Option<Failure>) -> Self {
        first.map_or(Self::Holds, Self::Fails)
    }
}

impl Failure {
    /// Creates a failure from what was found and what was expected. It concerns the whole graph
    /// until you name a field, a node or an edge.
    pub fn new(found: impl Display, expected: impl Display) -> Self {
        Self {
            field: None,
            node: None,
            edge: None,
            found: found.to_string(),
            expected: expected.to_string(),
        }
    }

    /// Names the field in which the check fails.
    #[must_use]
    pub fn in_field(mut self, name: impl Into<String>) -> Self {
        self.field = Some(name.into());
        self
    }

    /// Names the node at which the check fails.
    #[must_use]
    pub fn at_node(mut self, node: usize) -> Self {
        self.node = Some(node);
        self
    }

    /// Names the edge at which the check fails, by its column in `edge_index`.
    #[must_use]
    pub fn at_edge(mut self, edge: usize) -> Self {
        self.edge = Some(edge);
        self
    }

    /// Puts the name of a type before the field's.
    pub(super) fn in_type(self, store: &Store) -> Self {
        let field = self
            .field
            .as_ref()
            .map_or_else(|| store.to_string(), |field| store.qualify(field));
        self.in_field(field)
    }

    /// Returns the offending field, if the check names one.
    pub fn field(&self) -> Option<&str> {
        self.field.as_deref()
    }

    /// Returns the lowest offending node, if the check is about nodes.
    pub fn node(&self) -> Option<usize> {
        self.node
    }

    /// Returns the lowest offending edge, if the check is about edges.
    pub fn edge(&self) -> Option<usize> {
        self.edge
    }

    /// Returns what was found, in words for people.
    pub fn found(&self) -> &str {
        &self.found
    }

    /// Returns what was expected, in words for people.
    pub fn expected(&self) -> &str {
        &self.expected
    }
}

impl Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(field) = &self.field {
            write!(f, "{}: ", escape_controls(field))?;
        }
        if let Some(node) = self.node {
            write!(f, "node {node}: ")?;
        }
        if let Some(edge) = self.edge {
            write!(f, "edge {edge}: ")?;
        }
        let (found, expected) = (
            escape_controls(&self.found),
            escape_controls(&self.expected),
        );
        write!(f, "found {found}, expected {expected}")
    }
}
