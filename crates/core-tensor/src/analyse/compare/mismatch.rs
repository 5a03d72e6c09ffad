//! One element that fails a comparison.

use serde::{Deserialize, Serialize};

use super::blocks::Operands;
use super::survey::Place;
use crate::{JsonFloat, Result, Scalar};

/// An element that fails a [`Comparison`](crate::Comparison), with its index and both values.
///
/// ```
/// use core_tensor::{Scalar, Tolerance, compare_values};
///
/// let comparison = compare_values(&[1.0, 3.0], &[1.0, 2.0], &Tolerance::new())?;
/// let mismatch = &comparison.first_mismatches()[0];
/// assert_eq!(mismatch.index(), [1]);
/// assert_eq!(mismatch.actual(), &Scalar::Float(3.0));
/// assert_eq!(mismatch.relative_error(), Some(0.5));
/// # Ok::<(), core_tensor::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mismatch {
    index: Vec<usize>,
    actual: Scalar,
    expected: Scalar,
    #[serde(skip_serializing_if = "Option::is_none")]
    absolute_error: Option<JsonFloat>,
    #[serde(skip_serializing_if = "Option::is_none")]
    relative_error: Option<JsonFloat>,
}

impl Mismatch {
    pub(super) fn look_up(place: Place, is_numeric: bool, operands: &Operands<'_>) -> Result<Self> {
        let shape = operands.expected.layout().shape();
        let index = shape.unravel(place.position).unwrap_or_default();
        Ok(Self {
            actual: operands.actual.element(&index)?,
            expected: operands.expected.element(&index)?,
            index,
            absolute_error: is_numeric.then_some(JsonFloat(place.absolute)),
            relative_error: is_numeric.then_some(JsonFloat(place.relative)),
        })
    }

    /// Returns the element's index, one number per axis.
    pub fn index(&self) -> &[usize] {
        &self.index
    }

    /// Returns the element of the actual tensor.
    pub fn actual(&self) -> &Scalar {
        &self.actual
    }

    /// Returns the element of the expected tensor.
    pub fn expected(&self) -> &Scalar {
        &self.expected
    }

    /// Returns `|actual - expected|`, or `None` for text.
    pub fn absolute_error(&self) -> Option<f64> {
        Some(self.absolute_error?.0)
    }

    /// Returns `|actual - expected| / |expected|`, or `None` for text.
    pub fn relative_error(&self) -> Option<f64> {
        Some(self.relative_error?.0)
    }
}
