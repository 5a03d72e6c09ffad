//! The result of comparing two files.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use serde::Serialize;

use super::outcome::{Hint, Outcome};
use crate::support::words;
use crate::{Error, Result, escape_controls};

/// The result of [`diff`](crate::diff()): the verdict, an [`Outcome`] for each tensor name, and
/// what was left out.
///
/// It serialises as `{"passed", "first_failure", "tensors": {NAME: outcome}, "order": [NAME],
/// "hints": {NAME: hint}, "left_out"}`.
///
/// ```
/// use core_tensor::{DiffOptions, TensorFile, diff_tensors};
///
/// let expected = TensorFile::open("tests/fixtures/files/checkpoint.pt")?;
/// let ours = [("model.0.bias", vec![0.0_f32, 1.5])];
/// let report = diff_tensors(ours, &expected, &DiffOptions::new().common_only(true))?;
///
/// let (name, outcome) = report.first_failure().unwrap();
/// assert_eq!(name, "model.0.bias");
/// assert_eq!(outcome.comparison().unwrap().max_abs(), Some(0.5));
/// # Ok::<(), core_tensor::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct DiffReport {
    passed: bool,
    first_failure: Option<String>,
    tensors: BTreeMap<String, Outcome>,
    order: Vec<String>,
    hints: BTreeMap<String, Hint>,
    left_out: LeftOut,
}

/// What the verdict does not cover.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(super) struct LeftOut {
    /// Names, each with what it is.
    pub(super) actual: Vec<(String, String)>,
    pub(super) expected: Vec<(String, String)>,
    pub(super) excluded: usize,
    /// How many in the two lists are tensors.
    pub(super) not_common: usize,
}

/// One name's part of a report.
pub(super) struct Entry {
    pub(super) name: String,
    pub(super) outcome: Outcome,
    pub(super) hint: Option<Hint>,
}

impl DiffReport {
    pub(super) fn new(entries: Vec<Entry>, left_out: LeftOut) -> Self {
        let first_failure = entries.iter().find(|entry| !entry.outcome.passed());
        let mut report = Self {
            passed: first_failure.is_none(),
            first_failure: first_failure.map(|entry| entry.name.clone()),
            tensors: BTreeMap::new(),
            order: entries.iter().map(|entry| entry.name.clone()).collect(),
            hints: BTreeMap::new(),
            left_out,
        };
        for entry in entries {
            if let Some(hint) = entry.hint {
                report.hints.insert(entry.name.clone(), hint);
            }
            report.tensors.insert(entry.name, entry.outcome);
        }
        report
    }

    /// Returns whether both files have every tensor, and each passes.
    pub fn passed(&self) -> bool {
        self.passed
    }

    /// Returns every name with its outcome, sorted by name.
    pub fn tensors(&self) -> impl ExactSizeIterator<Item = (&str, &Outcome)> + Clone {
        self.tensors
            .iter()
            .map(|(name, outcome)| (name.as_str(), outcome))
    }

    /// Returns every name with its outcome, in the [order](crate::TensorFile::names_in_order) of
    /// the expected file. The names that only the actual side has come last.
    pub fn tensors_in_order(&self) -> impl ExactSizeIterator<Item = (&str, &Outcome)> + Clone {
        let names = self.order.iter();
        names.map(|name| (name.as_str(), &self.tensors[name]))
    }

    /// Returns the first of the [`tensors_in_order`](Self::tensors_in_order) that fails. If
    /// activations were saved as they were computed, this is the layer at which the two models
    /// begin to differ.
    pub fn first_failure(&self) -> Option<(&str, &Outcome)> {
        let name = self.first_failure.as_deref()?;
        Some((name, self.get(name)?))
    }

    /// Returns the names that fail, with their outcomes, sorted by name.
    pub fn failures(&self) -> impl Iterator<Item = (&str, &Outcome)> + Clone {
        self.tensors().filter(|(_, outcome)| !outcome.passed())
    }

    /// Returns the outcome for a name, after stripping and renaming, or `None` if the report does
    /// not have it.
    pub fn get(&self, name: &str) -> Option<&Outcome> {
        self.tensors.get(name)
    }

    /// Returns a likely cause of this name's failure, if one was found. A match under another name
    /// is looked for only for the first 256 failures, among 1,024 tensors of the same shape, and
    /// not for tensors that seem to be constant.
    pub fn hint(&self, name: &str) -> Option<&Hint> {
        self.hints.get(name)
    }

    /// Returns what the actual side holds that was not compared, as pairs of a name and a
    /// description such as `a float`.
    ///
    /// These are the values that are [not tensors](crate::TensorFile::left_out), and the tensors
    /// left out by [`common_only`](crate::DiffOptions::common_only). Excluded names are not listed.
    pub fn left_out_of_actual(&self) -> &[(String, String)] {
        &self.left_out.actual
    }

    /// Returns what the expected file holds that was not compared, as pairs of a name and a
    /// description such as `a float`.
    pub fn left_out_of_expected(&self) -> &[(String, String)] {
        &self.left_out.expected
    }

    /// Fails if some tensor could not be read, and so has no verdict. That can happen only with
    /// [`keep_going`](crate::DiffOptions::keep_going).
    ///
    /// ```
    /// use core_tensor::{DiffOptions, TensorFile, diff};
    ///
    /// // The file holds a dense tensor, and two that cannot be decoded.
    /// let file = TensorFile::open("tests/fixtures/files/undecodable.pt")?;
    /// let report = diff(&file, &file, &DiffOptions::new().keep_going(true))?;
    /// assert!(report.get("dense").unwrap().passed());
    /// assert!(report.require_readable().is_err());
    /// # Ok::<(), core_tensor::Error>(())
    /// ```
    ///
    /// # Errors
    /// Some tensor is [`Unreadable`](Outcome::Unreadable). The message is the first one's.
    pub fn require_readable(&self) -> Result<()> {
        let mut messages = self.unreadable();
        let Some(first) = messages.next() else {
            return Ok(());
        };
        Err(match words::and_more(messages.count()) {
            Some(more) => Error::malformed(format_args!("{first} ({more} cannot be read)")),
            None => Error::malformed(first),
        })
    }

    fn unreadable(&self) -> impl Iterator<Item = &str> {
        self.tensors_in_order()
            .filter_map(|(_, outcome)| match outcome {
                Outcome::Unreadable(message) => Some(message.as_str()),
                _ => None,
            })
    }

    fn write_verdict(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (verdict, all) = (words::verdict(self.passed), self.tensors.len());
        let Some(first) = self.first_failure.as_deref().map(escape_controls) else {
            return write!(f, "{verdict}: {all} of {all} tensors agree");
        };
        let unreadable = self.unreadable().count();
        let differing = self.failures().count() - unreadable;
        write!(f, "{verdict}: {differing} of {all} tensors differ")?;
        if unreadable > 0 {
            write!(f, " and {unreadable} cannot be read")?;
        }
        write!(f, ", first `{first}`")
    }

    fn write_reservations(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let comparisons = self.tensors.values().filter_map(Outcome::comparison);
        let with_nan = comparisons.filter(|found| found.nan_on_both_sides() > 0);
        let left_out = &self.left_out;
        let others = left_out.actual.len() + left_out.expected.len() - left_out.not_common;
        for (count, noun, remark) in [
            (with_nan.count(), "tensor", "with NaN on both sides"),
            (left_out.excluded, "tensor", "excluded"),
            (left_out.not_common, "tensor", "on one side only left out"),
            (others, "other value", "not compared"),
        ] {
            if count > 0 {
                write!(f, "; {} {remark}", words::counted(count, noun))?;
            }
        }
        Ok(())
    }
}

/// The verdict in one line, such as ``FAILED: 2 of 40 tensors differ, first `h.2.mlp` ``, with a
/// count of whatever was left out. With `{:#}`, the first failure follows in detail.
impl Display for DiffReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_verdict(f)?;
        self.write_reservations(f)?;
        if let Some((name, outcome)) = self.first_failure().filter(|_| f.alternate()) {
            write!(f, "\n{outcome}")?;
            if let Some(hint) = self.hint(name) {
                write!(f, "\nhint: {hint}")?;
            }
        }
        Ok(())
    }
}
