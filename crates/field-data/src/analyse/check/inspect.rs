//! The checks that need only one field.

use crate::model::{Role, first_non_finite, first_where};
use crate::read::{Folder, Mismatch, RowsMut, read_field};
use crate::{Finding, FindingKind, SplitOptions};

/// What one file showed.
#[derive(Default)]
pub(crate) struct Inspection {
    pub(super) findings: Vec<Finding>,
    pub(super) warnings: Vec<Finding>,
    /// Whether input and target are sound, so that other fields can be compared with them.
    pub(super) has_values: bool,
}

impl Inspection {
    pub(crate) fn passed(&self) -> bool {
        self.findings.is_empty()
    }
}

/// A finding that does not know its file and array yet.
struct Flaw {
    kind: FindingKind,
    index: Option<usize>,
    message: String,
}

/// Reads a file into `rows` and checks it.
pub(crate) fn inspect(
    folder: &Folder,
    file: usize,
    options: &SplitOptions,
    mut rows: RowsMut<'_>,
) -> Inspection {
    let mut inspection = Inspection::default();
    let mismatches = match read_field(folder, file, options, &mut rows) {
        Ok(mismatches) => mismatches,
        Err(error) => {
            let finding = folder.finding(FindingKind::Unreadable, file, error.message());
            inspection.findings.push(finding);
            return inspection;
        }
    };

    inspection.has_values = true;
    for ((role, values), mismatch) in Role::ALL.into_iter().zip(rows).zip(mismatches) {
        let Some(key) = options.key(role) else {
            continue;
        };
        let locate = |flaw: Flaw| {
            folder
                .finding(flaw.kind, file, &flaw.message)
                .in_array(key, flaw.index)
        };
        match mismatch
            .map(Flaw::from)
            .or_else(|| bad_value(role, values, options))
        {
            Some(flaw) => {
                inspection.findings.push(locate(flaw));
                inspection.has_values &= role == Role::Mask;
            }
            None => inspection
                .warnings
                .extend(all_zero(role, values).map(locate)),
        }
    }
    inspection
}

fn bad_value(role: Role, values: &[f32], options: &SplitOptions) -> Option<Flaw> {
    let flaw = |kind, index: usize, complaint| Flaw {
        kind,
        index: Some(index),
        message: format!("{} is {complaint}", values[index]),
    };
    if let Some(index) = first_non_finite(values) {
        return Some(flaw(FindingKind::NonFinite, index, "not finite"));
    }
    if role != Role::Mask || options.any_mask {
        return None;
    }
    let index = first_where(values, |value| (value != 0.0) & (value != 1.0))?;
    Some(flaw(FindingKind::MaskValues, index, "neither 0 nor 1"))
}

fn all_zero(role: Role, values: &[f32]) -> Option<Flaw> {
    let (kind, message) = match role {
        Role::Input => return None,
        Role::Target => (FindingKind::ZeroTarget, "the target is all zero"),
        Role::Mask => (FindingKind::EmptyMask, "the mask is all zero"),
    };
    let is_zero = values.iter().all(|&value| value == 0.0);
    is_zero.then(|| Flaw {
        kind,
        index: None,
        message: message.to_owned(),
    })
}

impl From<Mismatch> for Flaw {
    fn from(mismatch: Mismatch) -> Self {
        let (kind, message) = match mismatch {
            Mismatch::Missing(message) => (FindingKind::MissingArray, message),
            Mismatch::DType(message) => (FindingKind::DType, message),
            Mismatch::Shape(message) => (FindingKind::Shape, message),
        };
        Self {
            kind,
            index: None,
            message,
        }
    }
}
