//! Compares all the tensors of two files.

mod hints;
mod opener;
mod options;
mod outcome;
mod pattern;
mod report;
mod selection;
mod side;

use hints::Hints;
use opener::Opener;
pub use options::DiffOptions;
pub use outcome::{Hint, Outcome};
pub use report::DiffReport;
use report::Entry;
use selection::Pairing;
use side::{NamedTensors, Side};

use super::compare::Operands;
use crate::io::{Tracker, Unit};
use crate::support::try_map;
use crate::{Error, ErrorKind, Result, Tensor, TensorFile};

/// Compares the tensors of two files by name, on the caller's rayon pool.
///
/// Tensors are read in blocks, so they may be larger than memory. Tensors that differ, or that are
/// on one side only, are not an error: the report holds them.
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
/// let report = diff(&actual, &expected, &options)?;
/// assert!(report.passed(), "{report:#}");
/// # Ok::<(), core_tensor::Error>(())
/// ```
///
/// # Errors
/// A selected tensor is damaged or cannot be decoded, unless the options
/// [keep going](DiffOptions::keep_going); there is nothing to compare; a pattern matches no name;
/// stripping or renaming gives two tensors one name; a tolerance is invalid; or the monitor cancels.
pub fn diff(
    actual: &TensorFile,
    expected: &TensorFile,
    options: &DiffOptions,
) -> Result<DiffReport> {
    let with_numbers = with_numbers(actual, options)?;
    let actual = Side::File(with_numbers.as_ref().unwrap_or(actual));
    diff_side(actual, expected, options)
}

/// Compares named tensors in memory with those of a file, so that a port's activations need not be
/// written first. Names are paired and judged as by [`diff`](crate::diff()).
///
/// ```
/// use core_tensor::{DiffOptions, Tensor, TensorFile, diff_tensors};
///
/// let weight = Tensor::from_vec([2, 3], vec![0.0_f32, 1.0, 2.0, 3.0, 4.0, 5.0])?;
/// let ours = [("model.0.weight", weight)];
/// let expected = TensorFile::open("tests/fixtures/files/checkpoint.pt")?;
/// let report = diff_tensors(ours, &expected, &DiffOptions::new().common_only(true))?;
/// assert!(report.passed(), "{report:#}");
/// # Ok::<(), core_tensor::Error>(())
/// ```
///
/// # Errors
/// Two of the tensors have one name, or any of the errors of [`diff`](crate::diff()) occurs.
pub fn diff_tensors(
    actual: impl IntoIterator<Item = (impl Into<String>, impl Into<Tensor>)>,
    expected: &TensorFile,
    options: &DiffOptions,
) -> Result<DiffReport> {
    let mut named = NamedTensors::default();
    for (name, tensor) in actual {
        named.insert(name.into(), tensor.into())?;
    }
    diff_side(Side::Memory(&named), expected, options)
}

fn with_numbers(file: &TensorFile, options: &DiffOptions) -> Result<Option<TensorFile>> {
    let file = options.plain_numbers.then(|| file.with_plain_numbers());
    file.transpose()
}

fn diff_side(actual: Side<'_>, expected: &TensorFile, options: &DiffOptions) -> Result<DiffReport> {
    options.validate()?;
    let with_numbers = with_numbers(expected, options)?;
    let expected = with_numbers.as_ref().unwrap_or(expected);
    let (pairings, left_out) = selection::pair_up(actual, Side::File(expected), options)?;
    let opener = Opener {
        actual,
        expected,
        options,
    };
    let total = opener.bytes_to_compare(&pairings)?;
    let tracker = options.monitor.start(Unit::Bytes, Some(total));

    let mut entries = try_map(&pairings, |pairing| {
        let (outcome, hint) =
            judge(opener, pairing, &tracker).or_else(|error| put_off(error, options))?;
        Ok::<_, Error>(Entry {
            name: pairing.name.clone(),
            outcome,
            hint,
        })
    })?;
    Hints::new(opener, &tracker).add_other_names(&pairings, &mut entries)?;
    Ok(DiffReport::new(entries, left_out))
}

fn put_off(error: Error, options: &DiffOptions) -> Result<(Outcome, Option<Hint>)> {
    if !options.keeps_going || error.kind() == ErrorKind::Cancelled {
        return Err(error);
    }
    Ok((Outcome::Unreadable(error.to_string()), None))
}

fn judge(
    opener: Opener<'_>,
    pairing: &Pairing<'_>,
    tracker: &Tracker,
) -> Result<(Outcome, Option<Hint>)> {
    let (actual, expected) = match opener.open(pairing)? {
        [Some(actual), Some(expected)] => (actual, expected),
        [Some(_), None] => return Ok((Outcome::OnlyInActual, None)),
        [None, _] => return Ok((Outcome::OnlyInExpected, None)),
    };
    tracker.advance(0)?;
    let verified = rayon::join(|| actual.verified(), || expected.verified());
    let (actual, expected) = (verified.0?, verified.1?);
    let operands = Operands {
        actual: &actual,
        expected: &expected,
        advance: &|bytes| tracker.advance(bytes),
        measures_norms: opener.options.relative_errors,
    };
    let tolerance = opener.options.tolerance_of(&pairing.name);
    let comparison = operands.compare(tolerance)?;
    let hint = Hints::new(opener, tracker).of_pair([&actual, &expected], &comparison, tolerance)?;
    Ok((Outcome::Compared(comparison), hint))
}
