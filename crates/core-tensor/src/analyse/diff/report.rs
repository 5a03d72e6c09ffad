//! The result of comparing two files.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use crate::Comparison;
use crate::support::words;

/// What [`diff`](crate::diff()) found. It serialises as `{"passed", "tensors": {NAME: outcome}}`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct DiffReport {
    passed: bool,
    tensors: BTreeMap<String, Outcome>,
}

/// What became of one name.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Outcome {
    /// Both files have it.
    Compared(Comparison),
    /// The expected file lacks it. In JSON, the `reason` is `missing_in_expected`.
    OnlyInActual,
    /// The actual file lacks it. In JSON, the `reason` is `missing_in_actual`.
    OnlyInExpected,
}

impl DiffReport {
    pub(super) fn new(tensors: BTreeMap<String, Outcome>) -> Self {
        Self {
            passed: tensors.values().all(Outcome::passed),
            tensors,
        }
    }

    /// Whether both files have every tensor, and each passes.
    pub fn passed(&self) -> bool {
        self.passed
    }

    /// Every name with its outcome, sorted by name.
    pub fn tensors(&self) -> impl ExactSizeIterator<Item = (&str, &Outcome)> + Clone {
        self.tensors
            .iter()
            .map(|(name, outcome)| (name.as_str(), outcome))
    }

    /// Those of the [`tensors`](Self::tensors) that fail.
    pub fn failures(&self) -> impl Iterator<Item = (&str, &Outcome)> + Clone {
        self.tensors().filter(|(_, outcome)| !outcome.passed())
    }

    /// The outcome for one name.
    pub fn get(&self, name: &str) -> Option<&Outcome> {
        self.tensors.get(name)
    }
}

/// The verdict in one line, such as `FAILED: 2 of 40 tensors differ`.
impl Display for DiffReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (verdict, all) = (words::verdict(self.passed), self.tensors.len());
        match self.failures().count() {
            0 => write!(f, "{verdict}: {all} of {all} tensors agree"),
            failures => write!(f, "{verdict}: {failures} of {all} tensors differ"),
        }
    }
}

impl Outcome {
    /// Whether both files have the tensor, and it passes.
    pub fn passed(&self) -> bool {
        self.comparison().is_some_and(Comparison::passed)
    }

    /// The comparison, if both files have the tensor.
    pub fn comparison(&self) -> Option<&Comparison> {
        match self {
            Self::Compared(comparison) => Some(comparison),
            Self::OnlyInActual | Self::OnlyInExpected => None,
        }
    }
}

impl Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Compared(comparison) => comparison.fmt(f),
            Self::OnlyInActual => f.write_str("only in the actual file"),
            Self::OnlyInExpected => f.write_str("only in the expected file"),
        }
    }
}

impl Serialize for Outcome {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let reason = match self {
            Self::Compared(comparison) => return comparison.serialize(serializer),
            Self::OnlyInActual => "missing_in_expected",
            Self::OnlyInExpected => "missing_in_actual",
        };
        let mut record = serializer.serialize_struct("Outcome", 2)?;
        record.serialize_field("passed", &false)?;
        record.serialize_field("reason", reason)?;
        record.end()
    }
}
