//! What a schema says of one graph.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Failure, Outcome};

/// The result of each check of a schema, for one graph.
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

    /// Whether every check holds.
    pub fn passed(&self) -> bool {
        self.passed
    }

    /// Each check by name, with whether it holds, or `None` if it could not be made.
    pub fn checks(&self) -> impl ExactSizeIterator<Item = (&str, Option<bool>)> {
        self.checks
            .iter()
            .map(|(name, &holds)| (name.as_str(), holds))
    }

    /// Where a check first fails, if it does.
    pub fn failure(&self, check: &str) -> Option<&Failure> {
        self.first_failure.get(check)
    }

    /// Each check that fails, by name, with where it first does.
    pub fn failures(&self) -> impl ExactSizeIterator<Item = (&str, &Failure)> {
        let failures = self.first_failure.iter();
        failures.map(|(name, failure)| (name.as_str(), failure))
    }
}
