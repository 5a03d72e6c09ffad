//! The checks that need only one field.

use std::ops::Range;

use super::fingerprint::Fingerprint;
use crate::model::{Geometry, Role, first_non_finite, first_where};
use crate::read::{Flaw, Flaws, RowsMut, SplitReader, take_fields};
use crate::{Finding, FindingKind, SplitOptions};

/// What one field showed.
#[derive(Default)]
pub(crate) struct Inspection {
    pub(super) findings: Vec<Finding>,
    pub(super) warnings: Vec<Finding>,
    /// Whether input and target are sound, so that other fields can be compared with them.
    pub(super) has_values: bool,
    pub(super) fingerprint: Option<Fingerprint>,
    pub(super) target_is_input: bool,
    /// How many values of the target were NaN outside the mask.
    pub(super) filled: usize,
}

impl Inspection {
    pub(crate) fn passed(&self) -> bool {
        self.findings.is_empty()
    }
}

/// Reads one of the reader's blocks into `rows`, and checks each of its fields.
pub(crate) fn inspect_block(
    reader: &SplitReader<'_>,
    fields: Range<usize>,
    options: &SplitOptions,
    rows: &mut RowsMut<'_>,
) -> Vec<Inspection> {
    let outcomes = reader.read(fields.clone(), rows.each_mut().map(|array| &mut **array));
    let mut rest = rows.each_mut().map(|array| &mut **array);
    let sizes = reader.geometry.sizes();
    let each = |(field, outcome): (usize, core_tensor::Result<Flaws>)| {
        let row = take_fields(&mut rest, 1, sizes);
        match outcome {
            Ok(flaws) => inspect(reader, field, flaws, options, row),
            Err(error) => Inspection {
                findings: vec![reader.finding(FindingKind::Unreadable, field, error.message())],
                ..Inspection::default()
            },
        }
    };
    fields.zip(outcomes).map(each).collect()
}

fn inspect(
    reader: &SplitReader<'_>,
    field: usize,
    flaws: Flaws,
    options: &SplitOptions,
    mut row: RowsMut<'_>,
) -> Inspection {
    let mut inspection = Inspection {
        has_values: true,
        ..Inspection::default()
    };
    if options.nan_outside_mask && flaws.iter().all(Option::is_none) {
        let has_mask = reader.keys[Role::Mask as usize].is_some();
        inspection.filled = fill_outside_mask(&reader.geometry, has_mask, &mut row);
    }
    for ((role, values), flaw) in Role::ALL.into_iter().zip(&row).zip(flaws) {
        let Some(key) = &reader.keys[role as usize] else {
            continue;
        };
        let locate = |flaw: Flaw| {
            let finding = reader.finding(flaw.kind, field, &flaw.message);
            finding.in_array(key, flaw.index)
        };
        match flaw.or_else(|| bad_value(role, values, options)) {
            Some(flaw) => {
                inspection.findings.push(locate(flaw));
                inspection.has_values &= role == Role::Mask;
            }
            None => inspection
                .warnings
                .extend(all_zero(role, values).map(locate)),
        }
    }
    inspection.target_is_input = inspection.has_values && row[0] == row[1];
    inspection
}

/// Turns each NaN where the mask is 0 into 0, and counts those of the target.
fn fill_outside_mask(geometry: &Geometry, has_mask: bool, row: &mut RowsMut<'_>) -> usize {
    let [input, target, mask] = row;
    // A target without any value has diverged, and stays a finding.
    if !has_mask && !target.iter().all(|value| value.is_nan()) {
        for (weight, value) in mask.iter_mut().zip(&**target) {
            *weight = f32::from(!value.is_nan());
        }
    }
    let fill = |role, values: &mut [f32]| {
        let Some(mask_index) = geometry.mask_index(role) else {
            return 0;
        };
        let values = values.iter_mut().enumerate();
        let outside =
            values.filter(|(index, value)| value.is_nan() && mask[mask_index(*index)] == 0.0);
        let mut count = 0;
        for (_, value) in outside {
            *value = 0.0;
            count += 1;
        }
        count
    };
    fill(Role::Input, input);
    fill(Role::Target, target)
}

fn bad_value(role: Role, values: &[f32], options: &SplitOptions) -> Option<Flaw> {
    let flaw = |kind, index: usize, complaint| {
        Flaw::new(kind, format!("{} is {complaint}", values[index])).at(index)
    };
    // A mask of zeros and ones is finite too, so a sound one takes a single pass.
    let mut not_binary = None;
    if role == Role::Mask && !options.any_mask {
        not_binary = Some(first_where(values, |value| {
            (value != 0.0) & (value != 1.0)
        })?);
    }
    match first_non_finite(values) {
        Some(index) => Some(flaw(FindingKind::NonFinite, index, "not finite")),
        None => Some(flaw(
            FindingKind::MaskValues,
            not_binary?,
            "neither 0 nor 1",
        )),
    }
}

fn all_zero(role: Role, values: &[f32]) -> Option<Flaw> {
    let (kind, message) = match role {
        Role::Input => return None,
        Role::Target => (FindingKind::ZeroTarget, "the target is all zero"),
        Role::Mask => (FindingKind::EmptyMask, "the mask is all zero"),
    };
    let is_zero = values.iter().all(|&value| value == 0.0);
    is_zero.then(|| Flaw::new(kind, message))
}
