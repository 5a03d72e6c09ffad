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

/// The result of checking one or more splits: the verdict, the findings that fail it, and warnings.
///
/// The lists are complete, since a field adds only a few entries to each. They are ordered by
/// split, then by field, and then as input, target and mask.
///
/// ```
/// use field_data::{FindingKind, SplitOptions, SplitSpec, check};
///
/// let splits = [SplitSpec::new("odd")];
/// let report = check("tests/fixtures/splits", &splits, &SplitOptions::new().points(9))?;
/// assert!(report.passed() && report.findings().is_empty());
/// assert!(report.warnings().iter().any(|warning| warning.kind() == FindingKind::Duplicate));
/// assert_eq!(report.splits()[0].names(), ["f10.npz", "f8.npz", "f9.npz"]);
/// # Ok::<(), field_data::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct CheckReport {
    passed: bool,
    #[serde(serialize_with = "by_name")]
    splits: Vec<SplitListing>,
    findings: Vec<Finding>,
    warnings: Vec<Finding>,
}

/// The names and shapes of one split's fields, as a [`CheckReport`] lists them.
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
    /// Returns whether there are no findings. Warnings do not count.
    pub fn passed(&self) -> bool {
        self.passed
    }

    /// Returns the splits, in the order given.
    pub fn splits(&self) -> &[SplitListing] {
        &self.splits
    }

    /// Returns the faults that make the data unfit to use.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// Returns the things that are allowed, but are often a mistake.
    pub fn warnings(&self) -> &[Finding] {
        &self.warnings
    }

    /// Returns whether some file could not be read, so that its values are unchecked.
    pub fn has_unreadable(&self) -> bool {
        self.unreadable().next().is_some()
    }

    /// Fails if some file could not be read. The values of such a file are unknown, so the check is
    /// incomplete.
    ///
    /// ```
    /// use field_data::{SplitOptions, SplitSpec, check};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// # let root = folder.path();
    /// std::fs::create_dir(root.join("train"))?;
    /// std::fs::write(root.join("train/cut.npz"), b"PK")?;
    /// let report = check(root, &[SplitSpec::new("train")], &SplitOptions::new())?;
    /// assert!(report.require_readable().is_err());
    /// # Ok::<(), field_data::Error>(())
    /// ```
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
    /// Returns the split's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Returns the names of the split's fields, bad ones included, in the order of their indices.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Returns the shape of one input, unless the fields are flat or none could be read.
    pub fn input_shape(&self) -> Option<&FieldShape> {
        self.input_shape.as_ref()
    }

    /// Returns the shape of one target, unless the fields are flat or none could be read.
    pub fn target_shape(&self) -> Option<&FieldShape> {
        self.target_shape.as_ref()
    }
}

fn by_name<S: Serializer>(splits: &[SplitListing], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(splits.iter().map(|split| (&split.name, split)))
}
