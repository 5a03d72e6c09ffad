//! Finds a stack's input, target and mask, slices them, and judges their shapes.

use std::path::Path;
use std::sync::Arc;

use core_tensor::support::InFile;
use core_tensor::{Error, ErrorKind, Result, TensorFile};

use super::location::{Piece, Place};
use crate::model::{Role, shapes_fit};
use crate::read::lookup::lookup_key;
use crate::read::schema::Schema;
use crate::read::{Flaw, StoredArray};
use crate::{Finding, FindingKind};

/// An array, or why it cannot be used.
pub(super) type Found = Result<StoredArray, Flaw>;

/// The first `lead` axes of the arrays count fields. An error means that the request is impossible.
pub(super) fn find(piece: &Piece, slices: &[String], lead: usize) -> Result<[Option<Found>; 3]> {
    let mut found: [Option<Found>; 3] = Default::default();
    let mut last_opened: Option<(&Path, Result<Arc<TensorFile>>)> = None;
    for (slot, place) in found.iter_mut().zip(&piece.arrays) {
        let Some(Place { file, name }) = place else {
            continue;
        };
        let opened = last_opened.take().filter(|(path, _)| path == file);
        let (_, opened) = last_opened
            .insert(opened.unwrap_or_else(|| (file, TensorFile::open(file).map(Arc::new))));
        let array = opened
            .as_ref()
            .map_err(Error::clone)
            .and_then(|file| lookup_key(file, name));
        *slot = Some(match array {
            Err(error) if error.kind() == ErrorKind::InvalidArgument => {
                return Err(error.with_path(file));
            }
            array => array.map_err(flaw),
        });
    }
    if let [_, Some(Ok(target)), Some(Ok(mask))] = &mut found {
        *mask = for_each_field(mask, target.shape(), lead)?;
    }
    for (found, place) in found.iter_mut().zip(&piece.arrays) {
        if let (Some(Ok(array)), Some(Place { file, name })) = (found, place) {
            for indices in slices {
                *array = array
                    .slice(indices)
                    .map_err(|error| error.context(name))
                    .in_file(file)?;
            }
        }
    }
    Ok(found)
}

/// Keeps the arrays that fit the schema and each other, and that are not damaged.
pub(super) fn admit(schema: &Schema, found: [Option<Found>; 3], lead: usize) -> [Option<Found>; 3] {
    let counts = match &found[Role::Target as usize] {
        Some(Ok(target)) => target.shape().get(..lead).map(<[usize]>::to_vec),
        _ => None,
    };
    let admit = |role: Role, array: StoredArray| {
        let shape = array.shape();
        let wrong_shape = |message: String| Flaw::new(FindingKind::Shape, message);
        let Some((own_counts, field)) = shape.split_at_checked(lead) else {
            return Err(wrong_shape(format!(
                "the shape {shape:?} has too few axes for a stack"
            )));
        };
        if let Some(counts) = counts.as_ref().filter(|counts| *counts != own_counts) {
            let message =
                format!("the shape {shape:?} must start with {counts:?}, as the target's does");
            return Err(wrong_shape(message));
        }
        // Damage to a header can look like a wrong dtype or shape, so this comes first.
        array.verify().map_err(flaw)?;
        match schema.mismatch(role, array.dtype(), field) {
            Some(flaw) => Err(flaw),
            None => Ok(array),
        }
    };
    let [input, target, mask] = found;
    let each = |role, found: Option<Found>| Some(found?.and_then(|array| admit(role, array)));
    let (input, (target, mask)) = rayon::join(
        || each(Role::Input, input),
        || (each(Role::Target, target), each(Role::Mask, mask)),
    );
    [input, target, mask]
}

/// What keeps the arrays of `piece` from being read.
pub(super) fn findings(split: &str, piece: &Piece, found: &[Option<Found>; 3]) -> Vec<Finding> {
    let mut findings: Vec<Finding> = Vec::new();
    for (found, place) in found.iter().zip(&piece.arrays) {
        let (Some(Err(flaw)), Some(place)) = (found, place) else {
            continue;
        };
        let mut finding = Finding::new(flaw.kind, split, &flaw.message);
        if let Some(label) = &piece.label {
            finding = finding.in_file(label.clone());
        }
        if flaw.kind != FindingKind::Unreadable {
            finding = finding.in_array(&place.key(), None);
        }
        // A file that does not open fails all three arrays alike.
        if !findings.contains(&finding) {
            findings.push(finding);
        }
    }
    findings
}

/// Makes [admitted](admit) arrays ready for being read in blocks.
pub(super) fn for_rows(found: [Option<Found>; 3]) -> Result<[Option<StoredArray>; 3]> {
    let ready = |found: Option<Found>| match found {
        Some(Ok(array)) => array.for_rows().map(Some),
        Some(Err(flaw)) => Err(Error::malformed(flaw.message)),
        None => Ok(None),
    };
    let [input, target, mask] = found;
    let (input, target) = rayon::join(|| ready(input), || ready(target));
    Ok([input?, target?, ready(mask)?])
}

fn flaw(error: Error) -> Flaw {
    Flaw::from_lookup(error)
        .unwrap_or_else(|error| Flaw::new(FindingKind::Unreadable, error.message()))
}

/// Repeats a mask that lacks the axes which count the fields.
fn for_each_field(mask: &StoredArray, target: &[usize], lead: usize) -> Result<StoredArray> {
    let Some((counts, field)) = target.split_at_checked(lead) else {
        return Ok(mask.clone());
    };
    let is_one_field = shapes_fit(mask.shape(), field) && !shapes_fit(mask.shape(), target);
    // With as many axes as the target, it only has the wrong number of rows.
    let lacks_rows = !mask.shape().starts_with(counts) && mask.shape().len() < target.len();
    if !is_one_field && !lacks_rows {
        return Ok(mask.clone());
    }
    let mut counts = counts.iter().rev();
    counts.try_fold(mask.clone(), |mask, &count| mask.repeated(count))
}
