//! The result of preparing a split.

use std::fmt::{self, Display};

use core_tensor::support::words;
use serde::{Serialize, Serializer};

use crate::{CheckReport, TargetTransform};

/// What [`prepare`](crate::prepare) found and wrote. It serialises as its [`CheckReport`], with
/// `count`, `names` and `target_std` added.
#[derive(Clone, Debug, PartialEq)]
pub struct PrepareReport {
    check: CheckReport,
    transform: Option<TargetTransform>,
}

impl PrepareReport {
    pub(super) fn new(check: CheckReport, transform: Option<TargetTransform>) -> Self {
        Self { check, transform }
    }

    /// Whether the split had no findings, so that the file was written.
    pub fn passed(&self) -> bool {
        self.check.passed()
    }

    /// The findings and warnings. Duplicates were not looked for.
    pub fn check(&self) -> &CheckReport {
        &self.check
    }

    /// The name of each field.
    pub fn names(&self) -> &[String] {
        self.check.splits()[0].names()
    }

    /// The transform that was stored, if the file was written and has one.
    pub fn transform(&self) -> Option<&TargetTransform> {
        self.transform.as_ref()
    }
}

/// Prints one line: what was written, or else the [`CheckReport`]'s line.
impl Display for PrepareReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.passed() {
            return write!(f, "{}", self.check);
        }
        write!(
            f,
            "prepared {}",
            words::counted(self.names().len(), "field")
        )?;
        let Some(transform) = &self.transform else {
            return f.write_str(" with normalisers, and no target transform");
        };
        let points = words::counted(transform.mean().len(), "point");
        write!(
            f,
            " of {points}; target standard deviation {}",
            transform.std()
        )
    }
}

impl Serialize for PrepareReport {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Document<'a> {
            #[serde(flatten)]
            check: &'a CheckReport,
            count: usize,
            names: &'a [String],
            target_std: Option<f64>,
        }
        let document = Document {
            check: &self.check,
            count: self.names().len(),
            names: self.names(),
            target_std: self.transform().map(TargetTransform::std),
        };
        document.serialize(serializer)
    }
}
