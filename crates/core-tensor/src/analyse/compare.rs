//! Comparison within a tolerance.
//!
//! A quick pass ([`tally`]) gives the verdict. Only tensors that differ get a second, slower one
//! ([`survey`]) that says where and by how much.

mod assert_close;
mod blocks;
mod comparison;
mod display;
mod mismatch;
mod pair;
#[cfg(feature = "files")]
mod stored;
mod sums;
mod survey;
mod tally;
mod tolerance;

pub(crate) use blocks::Operands;
pub use comparison::Comparison;
pub use mismatch::Mismatch;
use pair::Rule;
use survey::Survey;
use tally::Tally;
pub use tolerance::Tolerance;

use crate::{Result, Tensor};

/// Compares two tensors element by element. Tensors that differ are no error.
///
/// ```
/// use core_tensor::{Tensor, Tolerance, compare};
///
/// let actual = Tensor::from_vec([2, 2], vec![1.0_f32, 2.0, 3.5, 4.0])?;
/// let expected = Tensor::from_vec([2, 2], vec![1.0_f32, 2.0, 3.0, 4.0])?;
/// let comparison = compare(&actual, &expected, &Tolerance::torch())?;
/// assert!(!comparison.passed());
/// assert_eq!(comparison.worst().unwrap().index(), [1, 0]);
/// # Ok::<(), core_tensor::Error>(())
/// ```
///
/// # Errors
/// A tolerance is negative or NaN.
pub fn compare(actual: &Tensor, expected: &Tensor, tolerance: &Tolerance) -> Result<Comparison> {
    let operands = Operands {
        actual,
        expected,
        advance: &|_| Ok(()),
    };
    operands.compare(tolerance)
}

impl Operands<'_> {
    pub(crate) fn compare(&self, tolerance: &Tolerance) -> Result<Comparison> {
        tolerance.validate()?;
        let comparison = Comparison::of_headers(self.actual, self.expected);
        if !comparison.shape_match() {
            return Ok(comparison);
        }
        let rule = Rule::new(self.actual.dtype(), self.expected.dtype(), tolerance);
        let tally: Tally = self.scan(&rule)?;
        let comparison = comparison.with_tally(&tally, &rule);
        if tally.is_close {
            return Ok(comparison);
        }
        let again = Operands {
            advance: &|_| (self.advance)(0),
            ..*self
        };
        let survey: Survey = again.scan(&rule)?;
        comparison.with_survey(&survey, &rule, self)
    }
}
