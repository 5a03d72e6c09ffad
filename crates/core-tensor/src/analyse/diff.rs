//! Compares all the tensors of two files.

mod options;
mod report;
mod selection;

pub use options::DiffOptions;
pub use report::{DiffReport, Outcome};
use selection::Pairing;

use super::compare::Operands;
use crate::io::{Tracker, Unit};
use crate::support::try_map;
use crate::{Result, StoredTensor, TensorFile};

/// Compares the tensors of two files by name, on the caller's rayon pool.
///
/// Tensors are read in blocks, so they may be larger than memory. Tensors that differ, or that are
/// on one side only, are no error: the report holds them.
///
/// ```
/// use core_tensor::{DiffOptions, TensorFile, Tolerance, diff};
///
/// let actual = TensorFile::open("tests/fixtures/files/checkpoint.pt")?;
/// let expected = TensorFile::open("tests/fixtures/files/model.safetensors")?;
/// let options = DiffOptions::new()
///     .tolerance(Tolerance::torch())
///     .strip_actual_prefix("model.")
///     .exclude("optimizer.*");
/// assert!(diff(&actual, &expected, &options)?.passed());
/// # Ok::<(), core_tensor::Error>(())
/// ```
///
/// # Errors
/// A selected tensor is damaged or cannot be decoded; there is nothing to compare; a selection
/// matches no name; stripping a prefix gives two tensors one name; a tolerance is invalid; or the
/// monitor cancels.
pub fn diff(
    actual: &TensorFile,
    expected: &TensorFile,
    options: &DiffOptions,
) -> Result<DiffReport> {
    options.tolerance.validate()?;
    let pairings = selection::pair_up(actual, expected, options)?;
    let files = Files { actual, expected };
    let tracker = options
        .monitor
        .start(Unit::Bytes, Some(files.bytes_to_compare(&pairings)?));

    let outcomes = try_map(&pairings, |pairing| {
        let outcome = files.compare(pairing, options, &tracker);
        outcome.map(|outcome| (pairing.name.to_owned(), outcome))
    })?;
    Ok(DiffReport::new(outcomes.into_iter().collect()))
}

struct Files<'a> {
    actual: &'a TensorFile,
    expected: &'a TensorFile,
}

impl Files<'_> {
    /// Tensors are opened anew for each use, since an open one may hold its inflated data.
    fn open(&self, pairing: &Pairing<'_>) -> Result<[Option<StoredTensor>; 2]> {
        Ok([
            pairing
                .actual
                .map(|name| self.actual.get(name))
                .transpose()?,
            pairing
                .expected
                .map(|name| self.expected.get(name))
                .transpose()?,
        ])
    }

    /// Also finds every undecodable tensor, before the long work begins.
    fn bytes_to_compare(&self, pairings: &[Pairing<'_>]) -> Result<u64> {
        let mut total = 0_u64;
        for pairing in pairings {
            if let [Some(actual), Some(expected)] = self.open(pairing)? {
                let is_read = actual.shape() == expected.shape();
                total = total.saturating_add(if is_read { expected.byte_len() } else { 0 });
            }
        }
        self.expected.check_expansion(total)?;
        Ok(total)
    }

    fn compare(
        &self,
        pairing: &Pairing<'_>,
        options: &DiffOptions,
        tracker: &Tracker,
    ) -> Result<Outcome> {
        let (actual, expected) = match self.open(pairing)? {
            [Some(actual), Some(expected)] => (actual, expected),
            [Some(_), None] => return Ok(Outcome::OnlyInActual),
            [None, _] => return Ok(Outcome::OnlyInExpected),
        };
        tracker.advance(0)?;
        let verdicts = rayon::join(|| actual.verify(), || expected.verify());
        verdicts.0.and(verdicts.1)?;
        let (actual, expected) = (actual.for_scanning()?, expected.for_scanning()?);
        let operands = Operands {
            actual: &actual,
            expected: &expected,
            advance: &|bytes| tracker.advance(bytes),
        };
        operands.compare(&options.tolerance).map(Outcome::Compared)
    }
}
