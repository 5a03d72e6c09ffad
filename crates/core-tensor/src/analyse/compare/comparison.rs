//! The result of comparing two tensors.

mod build;

use std::num::NonZeroU64;

use serde::{Deserialize, Serialize};

use super::{Mismatch, torch_name};
use crate::{DType, JsonFloat, Shape};

/// The result of comparing two tensors: the verdict, and where and by how much they differ.
///
/// It prints an explanation of a failure in several lines. It serialises with keys named like its
/// methods, leaving out those that do not apply.
///
/// The details of a failure, such as [`worst`](Self::worst) and [`least_atol`](Self::least_atol),
/// are computed only if some element fails. Otherwise they are `None`, empty or 0.
///
/// ```
/// use core_tensor::{Tolerance, compare_values};
///
/// let tolerance = Tolerance::exact().atol(0.1);
/// let comparison = compare_values(&[1.0, 2.5, 3.25], &[1.0, 2.0, 3.0], &tolerance)?;
/// assert!(comparison.shape_match() && !comparison.passed());
/// assert_eq!(comparison.mismatches(), Some(2));
/// assert_eq!(comparison.max_abs(), Some(0.5));
/// assert_eq!(comparison.worst().unwrap().index(), [1]);
/// # Ok::<(), core_tensor::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    actual_shape: Shape,
    expected_shape: Shape,
    #[serde(with = "torch_name")]
    actual_dtype: DType,
    #[serde(with = "torch_name")]
    expected_dtype: DType,
    passed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<Reason>,
    #[serde(flatten)]
    values: Option<Values>,
    #[serde(flatten)]
    failure: Option<Box<Failure>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    relative_l2: Option<JsonFloat>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cosine: Option<JsonFloat>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Reason {
    ShapeMismatch,
}

/// What is known when the shapes agree.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Values {
    dtype_match: bool,
    exact: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    finite_pattern_match: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_abs: Option<JsonFloat>,
    #[serde(skip_serializing_if = "Option::is_none")]
    mean_abs: Option<JsonFloat>,
    mismatches: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    nan_on_both_sides: Option<NonZeroU64>,
}

/// What is known when some element fails.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Failure {
    worst: Mismatch,
    #[serde(skip_serializing_if = "Option::is_none")]
    worst_relative: Option<Mismatch>,
    first_mismatches: Vec<Mismatch>,
    nan_mismatches: u64,
    infinity_mismatches: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    atol: Option<JsonFloat>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rtol: Option<JsonFloat>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ulps: Option<JsonFloat>,
    #[serde(skip_serializing_if = "Option::is_none")]
    least_atol: Option<JsonFloat>,
}

impl Comparison {
    /// Returns whether the shapes are equal, every element is within the tolerance, and the dtypes
    /// match if the tolerance requires it.
    pub fn passed(&self) -> bool {
        self.passed
    }

    /// Returns whether the shapes agree and the values are equal, counting NaN against NaN as
    /// equal. Its JSON key is `exact`.
    pub fn is_exact(&self) -> bool {
        self.values.as_ref().is_some_and(|values| values.exact)
    }

    /// Returns the shape of the actual tensor.
    pub fn actual_shape(&self) -> &Shape {
        &self.actual_shape
    }

    /// Returns the shape of the expected tensor.
    pub fn expected_shape(&self) -> &Shape {
        &self.expected_shape
    }

    /// Returns the dtype of the actual tensor.
    pub fn actual_dtype(&self) -> DType {
        self.actual_dtype
    }

    /// Returns the dtype of the expected tensor.
    pub fn expected_dtype(&self) -> DType {
        self.expected_dtype
    }

    /// Returns whether the shapes are equal. If not, no values are compared, and the JSON has
    /// `"reason": "shape_mismatch"`.
    pub fn shape_match(&self) -> bool {
        self.reason.is_none()
    }

    /// Returns whether the dtypes are equal, apart from the width of text.
    pub fn dtype_match(&self) -> bool {
        self.actual_dtype.matches(self.expected_dtype)
    }

    /// Returns whether the same elements are finite on both sides, or `None` unless floats were
    /// compared.
    pub fn finite_pattern_match(&self) -> Option<bool> {
        self.values.as_ref()?.finite_pattern_match
    }

    /// Returns the greatest finite absolute difference between floats. If no difference is finite,
    /// it is 0 for exactly equal tensors, and infinite for others.
    pub fn max_abs(&self) -> Option<f64> {
        Some(self.values.as_ref()?.max_abs?.0)
    }

    /// Returns the mean of the finite absolute differences between floats. If no difference is
    /// finite, it equals [`max_abs`](Self::max_abs).
    pub fn mean_abs(&self) -> Option<f64> {
        Some(self.values.as_ref()?.mean_abs?.0)
    }

    /// Returns the number of failing elements, if the shapes agree.
    pub fn mismatches(&self) -> Option<u64> {
        Some(self.values.as_ref()?.mismatches)
    }

    /// Returns the number of elements that are NaN in both tensors, whether they pass or not.
    pub fn nan_on_both_sides(&self) -> u64 {
        let count = self
            .values
            .as_ref()
            .and_then(|values| values.nan_on_both_sides);
        count.map_or(0, NonZeroU64::get)
    }

    /// Returns the failing element with the greatest absolute difference, and the first of them in
    /// a tie. A difference that is not finite counts as the greatest.
    pub fn worst(&self) -> Option<&Mismatch> {
        Some(&self.failure.as_ref()?.worst)
    }

    /// Returns the failing element with the greatest difference relative to its expected value.
    pub fn worst_relative(&self) -> Option<&Mismatch> {
        self.failure.as_ref()?.worst_relative.as_ref()
    }

    /// Returns the first five failing elements in row-major order.
    pub fn first_mismatches(&self) -> &[Mismatch] {
        self.failure
            .as_ref()
            .map_or(&[], |failure| &failure.first_mismatches)
    }

    /// Returns the number of failing elements with a NaN on either side.
    pub fn nan_mismatches(&self) -> u64 {
        self.failure
            .as_ref()
            .map_or(0, |failure| failure.nan_mismatches)
    }

    /// Returns the number of failing elements with an infinity on either side and no NaN.
    pub fn infinity_mismatches(&self) -> u64 {
        self.failure
            .as_ref()
            .map_or(0, |failure| failure.infinity_mismatches)
    }

    /// Returns the absolute tolerance that the elements failed, unless they had to be equal.
    pub fn atol(&self) -> Option<f64> {
        Some(self.failure.as_ref()?.atol?.0)
    }

    /// Returns the relative tolerance that the elements failed, unless they had to be equal.
    pub fn rtol(&self) -> Option<f64> {
        Some(self.failure.as_ref()?.rtol?.0)
    }

    /// Returns the tolerance in units in the last place that the elements failed, if one was set.
    pub fn ulps(&self) -> Option<f64> {
        Some(self.failure.as_ref()?.ulps?.0)
    }

    /// Returns the least `atol` with which every element would pass at the same `rtol`, if any
    /// would do.
    pub fn least_atol(&self) -> Option<f64> {
        Some(self.failure.as_ref()?.least_atol?.0)
    }

    /// Returns `‖actual - expected‖ / ‖expected‖` over the elements whose difference is finite. It
    /// is `None` if the expected norm is 0 or a norm overflows.
    ///
    /// It is computed if some element fails, or if `DiffOptions::relative_errors` asks for it.
    pub fn relative_l2(&self) -> Option<f64> {
        Some(self.relative_l2?.0)
    }

    /// Returns the cosine of the angle between the two tensors, unless a norm is 0 or overflows.
    pub fn cosine(&self) -> Option<f64> {
        Some(self.cosine?.0)
    }
}
