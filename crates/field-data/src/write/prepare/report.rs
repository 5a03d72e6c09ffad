//! The result of preparing a split.

use std::fmt::{self, Display};

use core_tensor::support::words;
use serde::{Serialize, Serializer};

use crate::{CheckReport, TargetTransform};

/// The result of [`prepare`](crate::prepare): what was found, and what was written. It serialises
/// as its [`CheckReport`], with `count`, `names` and `target_std` added.
///
/// ```
/// use field_data::{PrepareOptions, SplitOptions, SplitSpec, prepare};
///
/// # let folder = tempfile::tempdir()?;
/// let out = folder.path().join("bad.safetensors");
/// let options = PrepareOptions::new().split_options(SplitOptions::new().points(9));
/// let report = prepare("tests/fixtures/splits", &SplitSpec::new("bad"), &out, &options)?;
/// assert!(!report.passed() && !out.exists());
/// assert_eq!(report.check().findings()[0].file(), Some("dtype.npz"));
/// # Ok::<(), field_data::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct PrepareReport {
    check: CheckReport,
    transform: Option<TargetTransform>,
}

impl PrepareReport {
    pub(super) fn new(check: CheckReport, transform: Option<TargetTransform>) -> Self {
        Self { check, transform }
    }

    /// Returns whether the split had no findings, so that the file was written.
    pub fn passed(&self) -> bool {
        self.check.passed()
    }

    /// Returns the findings and warnings. Duplicates were not looked for.
    pub fn check(&self) -> &CheckReport {
        &self.check
    }

    /// Returns the name of each field.
    pub fn names(&self) -> &[String] {
        self.check.splits()[0].names()
    }

    /// Returns the transform that was stored, if the file was written and has one.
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
