//! The checks that look at a split as a whole.

use core_tensor::support::{natural_key, words};

use super::Inspection;
use crate::model::shapes_fit;
use crate::read::SplitReader;
use crate::{Finding, FindingKind};

pub(super) fn wrong_count(reader: &SplitReader<'_>) -> Option<Finding> {
    // The fields of arrays that were refused have not been counted.
    if !reader.findings.is_empty() {
        return None;
    }
    let parts = if reader.is_folder() {
        ".npz files"
    } else {
        "fields"
    };
    let message = match (reader.len(), reader.spec.count) {
        (found, Some(expected)) if found != expected => {
            format!("expected {expected} {parts}, found {found}")
        }
        (0, _) if reader.is_folder() => {
            let pattern = format!("{}/*.h5", reader.spec.name);
            format!(
                "the folder holds no .npz files; name files of stacked fields themselves, as in {pattern}"
            )
        }
        (0, _) => "the stack holds no fields".to_owned(),
        _ => return None,
    };
    Some(Finding::new(FindingKind::Count, &reader.spec.name, message))
}

pub(super) fn warnings(reader: &SplitReader<'_>, inspections: &[Inspection]) -> Vec<Finding> {
    let found = [
        (FindingKind::NameOrder, surprising_order(reader)),
        (FindingKind::TargetIsInput, targets_are_inputs(inspections)),
        (FindingKind::MaskedNan, filled_values(inspections)),
    ];
    let warning = |(kind, message): (_, Option<String>)| {
        Some(Finding::new(kind, &reader.spec.name, message?))
    };
    found.into_iter().filter_map(warning).collect()
}

/// Says so if `reader` has other shapes than an earlier split, which hides any leak between them.
pub(super) fn other_grid(reader: &SplitReader<'_>, earlier: &[SplitReader<'_>]) -> Option<Finding> {
    let own = &reader.geometry;
    let differs = |other: &&SplitReader<'_>| {
        !shapes_fit(own.input.lengths(), other.geometry.input.lengths())
            || !shapes_fit(own.target.lengths(), other.geometry.target.lengths())
    };
    let mut with_fields = earlier
        .iter()
        .filter(|other| reader.len() > 0 && other.len() > 0);
    let other = with_fields.find(differs)?;
    let message = format!(
        "input and target are {} and {}, but in {} they are {} and {}; leaks between the two cannot be found",
        own.input, own.target, other.spec.name, other.geometry.input, other.geometry.target
    );
    Some(Finding::new(
        FindingKind::OtherGrid,
        &reader.spec.name,
        message,
    ))
}

fn surprising_order(reader: &SplitReader<'_>) -> Option<String> {
    if !reader.is_folder() {
        return None;
    }
    let mut pairs = reader.names.windows(2);
    let pair = pairs.find(|pair| is_out_of_order(&pair[0], &pair[1]))?;
    Some(format!(
        "{} comes before {}: fields are numbered in the order of their names as text",
        pair[0], pair[1]
    ))
}

/// Whether the first difference between two names is a number that is greater in the earlier one.
fn is_out_of_order(earlier: &str, later: &str) -> bool {
    let is_same_kind = |a: &u8, b: &u8| a.is_ascii_digit() == b.is_ascii_digit();
    let [earlier, later] = [earlier, later].map(|name| name.as_bytes().chunk_by(is_same_kind));
    let difference = earlier
        .zip(later)
        .find(|(a, b)| a != b && natural_key(a) != natural_key(b));
    difference.is_some_and(|(a, b)| {
        a[0].is_ascii_digit() && b[0].is_ascii_digit() && natural_key(a) > natural_key(b)
    })
}

/// One field may well be at rest. If all are, the same array was probably named twice.
fn targets_are_inputs(inspections: &[Inspection]) -> Option<String> {
    let all = inspections.len() > 1 && inspections.iter().all(|field| field.target_is_input);
    all.then(|| "every target equals its input".to_owned())
}

fn filled_values(inspections: &[Inspection]) -> Option<String> {
    let counts = inspections.iter().map(|field| field.filled);
    let (least, most) = (counts.clone().min()?, counts.max()?);
    let amount = match (least, most) {
        (_, 0) => return None,
        _ if least == most => words::counted(most, "value"),
        _ => format!("{} to {} values", words::count(least), words::count(most)),
    };
    Some(format!(
        "each target has NaN outside its mask, read as 0: {amount}"
    ))
}
