//! Opens the tensors of a pairing.

use super::options::{DiffOptions, Mapping};
use super::pattern::matches_any;
use super::selection::Pairing;
use super::side::{Opened, Side};
use crate::{Result, TensorFile};

/// Both sides, and what the options do to their tensors.
#[derive(Clone, Copy)]
pub(super) struct Opener<'a> {
    pub(super) actual: Side<'a>,
    pub(super) expected: &'a TensorFile,
    pub(super) options: &'a DiffOptions,
}

impl Opener<'_> {
    pub(super) fn open_actual(&self, pairing: &Pairing<'_>) -> Result<Option<Opened>> {
        let open = |name| open(self.actual, name, &self.options.actual, pairing);
        pairing.actual.map(open).transpose()
    }

    pub(super) fn open_expected(&self, pairing: &Pairing<'_>) -> Result<Option<Opened>> {
        let side = Side::File(self.expected);
        let open = |name| open(side, name, &self.options.expected, pairing);
        pairing.expected.map(open).transpose()
    }

    /// Tensors are opened anew for each use, since an open one may hold its inflated data.
    pub(super) fn open(&self, pairing: &Pairing<'_>) -> Result<[Option<Opened>; 2]> {
        let opened = [self.open_actual(pairing)?, self.open_expected(pairing)?];
        if let [Some(actual), Some(expected)] = &opened
            && self.options.squeezes
            && actual.shape() != expected.shape()
        {
            let squeezed = [actual.squeezed(), expected.squeezed()];
            if squeezed[0].shape() == squeezed[1].shape() {
                return Ok(squeezed.map(Some));
            }
        }
        Ok(opened)
    }

    /// Unless the options keep going, this also fails on a tensor that cannot be opened, before the
    /// long work begins.
    pub(super) fn bytes_to_compare(&self, pairings: &[Pairing<'_>]) -> Result<u64> {
        let mut total = 0_u64;
        for pairing in pairings {
            match self.open(pairing) {
                Ok([Some(actual), Some(expected)]) if actual.shape() == expected.shape() => {
                    total = total.saturating_add(expected.byte_len());
                }
                Err(error) if !self.options.keeps_going => return Err(error),
                _ => {}
            }
        }
        self.expected.check_expansion(total)?;
        Ok(total)
    }
}

fn open(side: Side<'_>, name: &str, mapping: &Mapping, pairing: &Pairing<'_>) -> Result<Opened> {
    let tensor = side.open(name)?;
    if matches_any(&mapping.transposed, &pairing.name) {
        return Ok(tensor.transposed().unwrap_or(tensor));
    }
    Ok(tensor)
}
