//! One thing that must hold of a graph. A check is a name for one or more of these.

use std::sync::Arc;

use super::subject::Subject;
use super::{Field, Outcome};
use crate::Graph;

/// `None` means that the condition could not be tested.
pub(super) type Test = fn(&Subject<'_>) -> Option<Outcome>;

#[derive(Clone)]
pub(super) enum Condition {
    Field(Field, fn(&Subject<'_>, &Field) -> Option<Outcome>),
    Builtin(Scope, Test),
    Custom(Arc<dyn Fn(&Graph) -> Outcome + Send + Sync>),
}

/// What a condition is tested on in a graph with types. Without types, it is always the graph.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    /// The graph as it is, whose names have their types.
    Whole,
    /// Each type, and the attributes that have none.
    Stores,
    NodeTypes,
    EdgeTypes,
    /// All edges, between all nodes, as after `to_homogeneous()`.
    Joined,
}

impl Condition {
    pub(super) fn test(&self, subject: &Subject<'_>) -> Outcome {
        let outcome = match self {
            Self::Field(field, test) => test(subject, field),
            Self::Builtin(_, test) => test(subject),
            Self::Custom(test) => Some(test(subject.graph)),
        };
        outcome.unwrap_or(Outcome::Unknown)
    }
}
