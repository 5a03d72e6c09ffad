//! Finds a stack's input, target and mask, and slices them.

use std::path::Path;

use core_tensor::support::InFile;
use core_tensor::{Error, ErrorKind, Result, TensorFile};

use super::location::{Piece, Place};
use crate::FindingKind;
use crate::model::shapes_fit;
use crate::read::lookup::lookup_key;
use crate::read::{Flaw, StoredArray};

/// An array, or why it cannot be used.
pub(super) type Found = Result<StoredArray, Flaw>;

/// The first `lead` axes of the arrays count fields. An error means that the request is impossible.
pub(super) fn find(piece: &Piece, slices: &[&str], lead: usize) -> Result<[Option<Found>; 3]> {
    let mut found: [Option<Found>; 3] = Default::default();
    let mut last_opened: Option<(&Path, Result<TensorFile>)> = None;
    for (slot, place) in found.iter_mut().zip(&piece.arrays) {
        let Some(Place { file, name }) = place else {
            continue;
        };
        let opened = last_opened.take().filter(|(path, _)| path == file);
        let (_, opened) =
            last_opened.insert(opened.unwrap_or_else(|| (file, TensorFile::open(file))));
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

pub(super) fn flaw(error: Error) -> Flaw {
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
