//! The result of a check.

use std::fmt::{self, Display};

use core_tensor::support::{natural_key, words};
use core_tensor::{Error, ErrorKind, Result};
use serde::{Serialize, Serializer};

use super::Inspection;
use crate::read::Folder;
use crate::{Finding, FindingKind};

/// How many findings an error's message spells out.
const FINDINGS_IN_MESSAGE: usize = 5;

/// Everything that was found in one or more splits.
///
/// No list is cut short: a file adds at most three entries to each. The order is by split, then
/// by file, then input, target, mask.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct CheckReport {
    passed: bool,
    #[serde(serialize_with = "by_name")]
    splits: Vec<SplitListing>,
    findings: Vec<Finding>,
    warnings: Vec<Finding>,
}

/// The files of one split.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct SplitListing {
    #[serde(skip)]
    name: String,
    count: usize,
    names: Vec<String>,
}

impl CheckReport {
    /// Whether there are no findings. Warnings do not count.
    pub fn passed(&self) -> bool {
        self.passed
    }

    /// The splits, in the order given.
    pub fn splits(&self) -> &[SplitListing] {
        &self.splits
    }

    /// What makes the data unfit to use.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// What is allowed, but often a mistake.
    pub fn warnings(&self) -> &[Finding] {
        &self.warnings
    }

    /// Whether some file could not be read, so that its values are unchecked.
    pub fn has_unreadable(&self) -> bool {
        self.unreadable().next().is_some()
    }

    /// Turns unreadable files into an error. They are worse than a failed check, since their
    /// values are unknown.
    ///
    /// # Errors
    /// `Malformed` if some file could not be read. The message names the first.
    pub fn require_readable(&self) -> crate::Result<()> {
        let Some(first) = self.unreadable().next() else {
            return Ok(());
        };
        let files = words::counted(self.unreadable().count(), "file");
        let message = format!("{files} could not be read, starting with {first}");
        Err(Error::malformed(message).into())
    }

    fn unreadable(&self) -> impl Iterator<Item = &Finding> {
        let findings = self.findings.iter();
        findings.filter(|finding| finding.kind() == FindingKind::Unreadable)
    }

    pub(crate) fn new() -> Self {
        Self {
            passed: true,
            splits: Vec::new(),
            findings: Vec::new(),
            warnings: Vec::new(),
        }
    }

    pub(crate) fn add_split(
        &mut self,
        folder: &Folder,
        inspections: impl IntoIterator<Item = Inspection>,
    ) {
        let names = folder.names();
        self.findings.extend(wrong_count(folder));
        self.warnings.extend(surprising_order(folder, &names));
        for inspection in inspections {
            self.findings.extend(inspection.findings);
            self.warnings.extend(inspection.warnings);
        }
        self.passed = self.findings.is_empty();
        self.splits.push(SplitListing {
            name: folder.spec.name.clone(),
            count: names.len(),
            names,
        });
    }

    /// The warnings if the check passed, and otherwise an error that carries the report.
    pub(crate) fn into_warnings(self) -> Result<Vec<Finding>> {
        if self.passed {
            return Ok(self.warnings);
        }
        let kind = if self.has_unreadable() {
            ErrorKind::Malformed
        } else {
            ErrorKind::FailedCheck
        };
        let first = self.findings.iter().take(FINDINGS_IN_MESSAGE);
        let mut parts: Vec<String> = first.map(Finding::to_string).collect();
        parts.extend(words::and_more(self.findings.len() - parts.len()));
        Err(Error::new(kind, parts.join("; ")).attach(self))
    }
}

/// Prints one line, such as `FAILED: 2 findings and 0 warnings in 11 fields of 2 splits`.
impl Display for CheckReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fields: usize = self.splits.iter().map(|split| split.count).sum();
        write!(
            f,
            "{}: {} and {} in {} of {}",
            words::verdict(self.passed),
            words::counted(self.findings.len(), "finding"),
            words::counted(self.warnings.len(), "warning"),
            words::counted(fields, "field"),
            words::counted(self.splits.len(), "split")
        )
    }
}

impl SplitListing {
    /// The split's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The names of its files, bad ones included. A name's place is its field's index.
    pub fn names(&self) -> &[String] {
        &self.names
    }
}

fn wrong_count(folder: &Folder) -> Option<Finding> {
    let message = match (folder.len(), folder.spec.count) {
        (found, Some(expected)) if found != expected => {
            format!("expected {expected} .npz files, found {found}")
        }
        (0, _) => "the folder holds no .npz files".to_owned(),
        _ => return None,
    };
    Some(Finding::new(FindingKind::Count, &folder.spec.name, message))
}

fn surprising_order(folder: &Folder, names: &[String]) -> Option<Finding> {
    let first = names
        .windows(2)
        .position(|pair| is_out_of_order(&pair[0], &pair[1]))?;
    let message = format!(
        "{} comes before {}: fields are numbered in the order of their names as text",
        names[first],
        names[first + 1]
    );
    Some(Finding::new(
        FindingKind::NameOrder,
        &folder.spec.name,
        message,
    ))
}

/// Whether the first difference between two names is a number that is greater in the earlier one.
fn is_out_of_order(earlier: &str, later: &str) -> bool {
    let is_same_kind = |a: &u8, b: &u8| a.is_ascii_digit() == b.is_ascii_digit();
    let [earlier, later] = [earlier, later].map(|name| name.as_bytes().chunk_by(is_same_kind));
    let difference = earlier
        .zip(later)
        .find(|(a, b)| natural_key(a) != natural_key(b));
    difference.is_some_and(|(a, b)| {
        a[0].is_ascii_digit() && b[0].is_ascii_digit() && natural_key(a) > natural_key(b)
    })
}

fn by_name<S: Serializer>(splits: &[SplitListing], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(splits.iter().map(|split| (&split.name, split)))
}
