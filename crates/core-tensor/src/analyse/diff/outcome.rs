//! What is known of one name.

use std::fmt::{self, Display};

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use crate::{Comparison, escape_controls};

/// The result for one tensor name in a [`DiffReport`](crate::DiffReport).
///
/// ```
/// use core_tensor::{DiffOptions, Outcome, TensorFile, diff_tensors};
///
/// let expected = TensorFile::open("tests/fixtures/files/model.safetensors")?;
/// let report = diff_tensors([("0.bias", vec![0.0_f32, 1.0])], &expected, &DiffOptions::new())?;
/// assert!(report.get("0.bias").is_some_and(Outcome::passed));
/// assert_eq!(report.get("0.weight"), Some(&Outcome::OnlyInExpected));
/// # Ok::<(), core_tensor::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Outcome {
    /// Both files have the tensor, and it was compared.
    Compared(Comparison),
    /// The expected file lacks it. In JSON, the `reason` is `missing_in_expected`.
    OnlyInActual,
    /// The actual file lacks it. In JSON, the `reason` is `missing_in_actual`.
    OnlyInExpected,
    /// It cannot be read, for the reason in this message. This occurs only with
    /// [`keep_going`](crate::DiffOptions::keep_going). In JSON, the `reason` is `unreadable`, and
    /// `error` is the message.
    Unreadable(String),
}

impl Outcome {
    /// Returns whether both files have the tensor, and it passes.
    pub fn passed(&self) -> bool {
        self.comparison().is_some_and(Comparison::passed)
    }

    /// Returns the comparison, if both files have the tensor and it could be read.
    pub fn comparison(&self) -> Option<&Comparison> {
        match self {
            Self::Compared(comparison) => Some(comparison),
            Self::OnlyInActual | Self::OnlyInExpected | Self::Unreadable(_) => None,
        }
    }
}

impl Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Compared(comparison) => comparison.fmt(f),
            Self::OnlyInActual => f.write_str("only in the actual file"),
            Self::OnlyInExpected => f.write_str("only in the expected file"),
            Self::Unreadable(message) => write!(f, "cannot be read: {message}"),
        }
    }
}

impl Serialize for Outcome {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (reason, error) = match self {
            Self::Compared(comparison) => return comparison.serialize(serializer),
            Self::OnlyInActual => ("missing_in_expected", None),
            Self::OnlyInExpected => ("missing_in_actual", None),
            Self::Unreadable(message) => ("unreadable", Some(message)),
        };
        let mut record = serializer.serialize_map(Some(2 + usize::from(error.is_some())))?;
        record.serialize_entry("passed", &false)?;
        record.serialize_entry("reason", reason)?;
        if let Some(error) = error {
            record.serialize_entry("error", error)?;
        }
        record.end()
    }
}

/// A likely cause of a failure. Each has been checked on all the values, within the tolerance.
///
/// It serialises as `{"kind": "transposed"}` or `{"kind": "matches_expected", "name": "wte"}`.
///
/// ```
/// use core_tensor::{DiffOptions, Hint, TensorFile, diff_tensors};
///
/// let expected = TensorFile::open("tests/fixtures/files/model.safetensors")?;
/// let ours = [("0.weight", expected.read("0.weight")?.transpose())];
/// let report = diff_tensors(ours, &expected, &DiffOptions::new().common_only(true))?;
/// assert_eq!(report.hint("0.weight"), Some(&Hint::Transposed));
/// # Ok::<(), core_tensor::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", content = "name", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Hint {
    /// The tensors agree if the last two axes of one are swapped.
    Transposed,
    /// The tensors agree if their axes of length 1 are dropped.
    UnitAxes,
    /// The tensor of the coarser dtype is the other one, correctly rounded.
    Rounded,
    /// The actual tensor agrees with the expected tensor of this other name.
    MatchesExpected(String),
    /// The expected tensor agrees with the actual tensor of this other name.
    MatchesActual(String),
}

impl Display for Hint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Transposed => f.write_str("matches the other's transpose"),
            Self::UnitAxes => f.write_str("matches but for axes of length 1"),
            Self::Rounded => f.write_str("one is the other, correctly rounded"),
            Self::MatchesExpected(name) => {
                write!(f, "matches the expected `{}`", escape_controls(name))
            }
            Self::MatchesActual(name) => {
                write!(f, "matches the actual `{}`", escape_controls(name))
            }
        }
    }
}
