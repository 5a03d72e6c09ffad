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
mod spacing;
#[cfg(feature = "files")]
mod stored;
mod sums;
mod survey;
mod tally;
mod tolerance;
mod torch_name;

#[cfg(feature = "files")]
pub(crate) use blocks::Operand;
pub(crate) use blocks::Operands;
use blocks::operand_of;
pub use comparison::Comparison;
pub use mismatch::Mismatch;
use pair::Rule;
#[cfg(feature = "files")]
pub use stored::compare_stored;
use survey::Survey;
use tally::Tally;
pub use tolerance::Tolerance;

use crate::{Result, Tensor, ToTensor};

/// Compares two tensors element by element, and returns the verdict with where and by how much they
/// differ.
///
/// Tensors that differ in shape, dtype or values are not an error: the [`Comparison`] then does not
/// pass. The relative tolerance scales with `expected`, so the order of the arguments matters.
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
    Operands::new(actual, expected).compare(tolerance)
}

/// Compares any two values that [`assert_close!`](crate::assert_close) accepts, without panicking.
/// Tensors, slices, vectors and [`TensorView`](crate::TensorView)s are not copied.
///
/// ```
/// use core_tensor::{TensorView, Tolerance, compare_values};
///
/// let actual = TensorView::new([2, 1], &[1.0, 2.5])?;
/// let comparison = compare_values(&actual, &vec![vec![1.0], vec![2.0]], &Tolerance::new())?;
/// assert_eq!(comparison.max_abs(), Some(0.5));
/// # Ok::<(), core_tensor::Error>(())
/// ```
///
/// # Errors
/// A tolerance is negative or NaN.
pub fn compare_values(
    actual: &(impl ToTensor + ?Sized),
    expected: &(impl ToTensor + ?Sized),
    tolerance: &Tolerance,
) -> Result<Comparison> {
    Operands::new(&*operand_of(actual), &*operand_of(expected)).compare(tolerance)
}

impl Operands<'_> {
    /// Whether the tensors pass, without the pass that says where they do not.
    #[cfg(feature = "files")]
    pub(crate) fn pass(&self, tolerance: &Tolerance) -> Result<bool> {
        let comparison = Comparison::of_headers(self.actual, self.expected);
        let rule = Rule::new(self.actual.dtype(), self.expected.dtype(), tolerance);
        Ok(comparison.shape_match() && comparison.with_tally(&self.scan(&rule)?, &rule).passed())
    }

    pub(crate) fn compare(&self, tolerance: &Tolerance) -> Result<Comparison> {
        tolerance.validate()?;
        let comparison = Comparison::of_headers(self.actual, self.expected);
        if !comparison.shape_match() {
            return Ok(comparison);
        }
        let mut rule = Rule::new(self.actual.dtype(), self.expected.dtype(), tolerance);
        rule.measures_norms = self.measures_norms;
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
