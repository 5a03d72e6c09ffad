//! One element that fails a comparison.

use serde::{Deserialize, Serialize};

use super::blocks::Operands;
use super::survey::Place;
use crate::{JsonFloat, Result, Scalar};

/// An element that fails a [`Comparison`](crate::Comparison), with both values.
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

    /// The element's index, one number per axis.
    pub fn index(&self) -> &[usize] {
        &self.index
    }

    /// The value found.
    pub fn actual(&self) -> &Scalar {
        &self.actual
    }

    /// The value expected.
    pub fn expected(&self) -> &Scalar {
        &self.expected
    }

    /// `|actual - expected|`, unless the values are text.
    pub fn absolute_error(&self) -> Option<f64> {
        Some(self.absolute_error?.0)
    }

    /// `|actual - expected| / |expected|`, unless the values are text.
    pub fn relative_error(&self) -> Option<f64> {
        Some(self.relative_error?.0)
    }
}
