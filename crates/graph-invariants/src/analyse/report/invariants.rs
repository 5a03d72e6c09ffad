//! What a schema says of one graph.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Failure, Outcome};

/// The result of each check of a schema, for one graph.
///
/// ```
/// use graph_invariants::{Graph, Schema, Tensor, ValidateOptions, check_graph};
///
/// let graph = Graph::new().with("x", Tensor::from(vec![0.5, f32::NAN]));
/// let invariants = check_graph(&graph, &ValidateOptions::new().schema(Schema::pyg()))?;
/// assert!(!invariants.passed());
/// assert!(invariants.checks().any(|check| check == ("node_rows", Some(true))));
///
/// let (name, failure) = invariants.failures().next().unwrap();
/// assert_eq!((name, failure.field(), failure.node()), ("finite_values", Some("x"), Some(1)));
/// # Ok::<(), graph_invariants::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Invariants {
    passed: bool,
    checks: BTreeMap<String, Option<bool>>,
    first_failure: BTreeMap<String, Failure>,
}

impl Invariants {
    pub(crate) fn new<'a>(outcomes: impl Iterator<Item = (&'a str, Outcome)>) -> Self {
        let (mut checks, mut first_failure) = (BTreeMap::new(), BTreeMap::new());
        for (name, outcome) in outcomes {
            checks.insert(name.to_owned(), outcome.holds());
            if let Outcome::Fails(failure) = outcome {
                first_failure.insert(name.to_owned(), failure);
            }
        }
        Self {
            passed: checks.values().all(|&holds| holds == Some(true)),
            checks,
            first_failure,
        }
    }

    /// Returns whether every check holds.
    pub fn passed(&self) -> bool {
        self.passed
    }

    /// Returns the name of each check and whether it holds. That is `None` if the check could not
    /// be made.
    pub fn checks(&self) -> impl ExactSizeIterator<Item = (&str, Option<bool>)> {
        self.checks
            .iter()
            .map(|(name, &holds)| (name.as_str(), holds))
    }

    /// Returns where a check first fails, if it does.
    pub fn failure(&self, check: &str) -> Option<&Failure> {
        self.first_failure.get(check)
    }

    /// Returns the name of each check that fails, with the first place at which it does.
    pub fn failures(&self) -> impl ExactSizeIterator<Item = (&str, &Failure)> {
        let failures = self.first_failure.iter();
        failures.map(|(name, failure)| (name.as_str(), failure))
    }
}
