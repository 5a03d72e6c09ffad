//! The result of a check.

use std::fmt::{self, Display};

use core_tensor::support::words;
use core_tensor::{Error, ErrorKind, Result};
use serde::{Serialize, Serializer};

use super::{Inspection, whole_split};
use crate::model::Role;
use crate::read::SplitReader;
use crate::{FieldShape, Finding, FindingKind};

/// How many findings an error's message spells out.
const FINDINGS_IN_MESSAGE: usize = 5;

/// Everything that was found in one or more splits.
///
/// No list is cut short: a field adds only a few entries to each. The order is by split, then
/// by field, then input, target, mask.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct CheckReport {
    passed: bool,
    #[serde(serialize_with = "by_name")]
    splits: Vec<SplitListing>,
    findings: Vec<Finding>,
    warnings: Vec<Finding>,
}

/// The fields of one split.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct SplitListing {
    #[serde(skip)]
    name: String,
    count: usize,
    names: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    input_shape: Option<FieldShape>,
    #[serde(skip_serializing_if = "Option::is_none")]
    target_shape: Option<FieldShape>,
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
        let mut message = format!("not all could be read: {first}");
        if let Some(more) = words::and_more(self.unreadable().count() - 1) {
            message = format!("{message}; {more}");
        }
        Err(Error::malformed(message).into())
    }

    fn unreadable(&self) -> impl Iterator<Item = &Finding> {
        let findings = self.findings.iter();
        findings.filter(|finding| finding.kind() == FindingKind::Unreadable)
    }

    pub(super) fn new() -> Self {
        Self {
            passed: true,
            splits: Vec::new(),
            findings: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// The report of one split alone.
    pub(crate) fn of(reader: &SplitReader<'_>, inspections: Vec<Inspection>) -> Self {
        let mut report = Self::new();
        report.add_split(reader, &[], inspections);
        report
    }

    pub(super) fn add_split(
        &mut self,
        reader: &SplitReader<'_>,
        earlier: &[SplitReader<'_>],
        inspections: Vec<Inspection>,
    ) {
        self.findings.extend(whole_split::wrong_count(reader));
        self.findings.extend_from_slice(&reader.findings);
        self.warnings.extend_from_slice(&reader.warnings);
        self.warnings
            .extend(whole_split::other_grid(reader, earlier));
        self.warnings
            .extend(whole_split::warnings(reader, &inspections));
        for inspection in inspections {
            self.findings.extend(inspection.findings);
            self.warnings.extend(inspection.warnings);
        }
        self.passed = self.findings.is_empty();
        let shape = |role| {
            reader
                .geometry
                .known_shape(role)
                .filter(|_| reader.len() > 0)
                .cloned()
        };
        self.splits.push(SplitListing {
            name: reader.spec.name.clone(),
            count: reader.len(),
            names: reader.names.clone(),
            input_shape: shape(Role::Input),
            target_shape: shape(Role::Target),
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

    /// The names of its fields, bad ones included. A name's place is its field's index.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The shape of one input, unless the fields are flat or none could be read.
    pub fn input_shape(&self) -> Option<&FieldShape> {
        self.input_shape.as_ref()
    }

    /// The shape of one target, unless the fields are flat or none could be read.
    pub fn target_shape(&self) -> Option<&FieldShape> {
        self.target_shape.as_ref()
    }
}

fn by_name<S: Serializer>(splits: &[SplitListing], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(splits.iter().map(|split| (&split.name, split)))
}
