//! The result of comparing two tensors.

use std::num::NonZeroU64;

use serde::{Deserialize, Serialize};

use super::blocks::{Operand, Operands};
use super::pair::{Domain, Rule};
use super::sums::relative_l2;
use super::survey::{Place, Survey};
use super::tally::Tally;
use super::{Mismatch, torch_name};
use crate::{DType, JsonFloat, Result, Shape};

/// How two tensors compare. `Display` explains a failure in several lines.
///
/// It serialises with keys named like its methods, leaving out what does not apply. Everything
/// from [`worst`](Self::worst) on is computed only if some element fails, unless a
/// comparison of files asks for every relative error.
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
    /// A failing comparison that knows no values yet.
    pub(super) fn of_headers(actual: &dyn Operand, expected: &dyn Operand) -> Self {
        let (actual_shape, expected_shape) = (actual.layout().shape(), expected.layout().shape());
        Self {
            actual_shape: actual_shape.clone(),
            expected_shape: expected_shape.clone(),
            actual_dtype: actual.dtype(),
            expected_dtype: expected.dtype(),
            passed: false,
            reason: (actual_shape != expected_shape).then_some(Reason::ShapeMismatch),
            values: None,
            failure: None,
            relative_l2: None,
            cosine: None,
        }
    }

    pub(super) fn with_tally(mut self, tally: &Tally, rule: &Rule) -> Self {
        let is_empty = self.expected_shape.element_count() == 0;
        let is_float = rule.domain == Domain::Float;
        let (max, mean) = match tally.finite {
            0 if tally.is_exact => (0.0, 0.0),
            0 => (f64::INFINITY, f64::INFINITY),
            count => (tally.max, tally.sum / count as f64),
        };
        self.passed = tally.is_close && (self.dtype_match() || !rule.tolerance.check_dtype);
        self.values = Some(Values {
            dtype_match: self.dtype_match(),
            exact: tally.is_exact,
            finite_pattern_match: (is_float && !is_empty).then_some(tally.finite_pattern_match),
            max_abs: (is_float || is_empty).then_some(JsonFloat(max)),
            mean_abs: (is_float || is_empty).then_some(JsonFloat(mean)),
            mismatches: 0,
            nan_on_both_sides: NonZeroU64::new(tally.nan_pairs),
        });
        if rule.measures_norms {
            let error = relative_l2(tally.squared_distance, tally.squared_expected);
            self.relative_l2 = error.or(tally.is_exact.then_some(0.0)).map(JsonFloat);
        }
        self
    }

    pub(super) fn with_survey(
        mut self,
        survey: &Survey,
        rule: &Rule,
        operands: &Operands<'_>,
    ) -> Result<Self> {
        let (Some(values), Some(worst)) = (&mut self.values, survey.worst) else {
            return Ok(self);
        };
        let is_numeric = rule.domain != Domain::Text;
        let look_up = |place: Place| Mismatch::look_up(place, is_numeric, operands);
        let tolerance = |value: f64| rule.has_tolerance().then_some(JsonFloat(value));

        values.mismatches = survey.mismatches;
        self.failure = Some(Box::new(Failure {
            worst: look_up(worst)?,
            worst_relative: survey
                .worst_relative
                .filter(|_| is_numeric)
                .map(look_up)
                .transpose()?,
            first_mismatches: survey
                .first
                .iter()
                .copied()
                .map(look_up)
                .collect::<Result<_>>()?,
            nan_mismatches: survey.nan_mismatches,
            infinity_mismatches: survey.infinity_mismatches,
            atol: tolerance(rule.atol),
            rtol: tolerance(rule.rtol),
            ulps: tolerance(rule.ulps).filter(|ulps| ulps.0 > 0.0),
            least_atol: tolerance(survey.least_atol).filter(|atol| atol.0.is_finite()),
        }));
        self.relative_l2 = survey.sums.relative_l2().map(JsonFloat);
        self.cosine = survey.sums.cosine().map(JsonFloat);
        Ok(self)
    }

    /// Whether the shapes and dtypes agree and every element is within tolerance.
    pub fn passed(&self) -> bool {
        self.passed
    }

    /// Whether the shapes agree and the values are equal, counting NaN against NaN as equal.
    /// Its JSON key is `exact`.
    pub fn is_exact(&self) -> bool {
        self.values.as_ref().is_some_and(|values| values.exact)
    }

    /// The shape of the actual tensor.
    pub fn actual_shape(&self) -> &Shape {
        &self.actual_shape
    }

    /// The shape of the expected tensor.
    pub fn expected_shape(&self) -> &Shape {
        &self.expected_shape
    }

    /// The dtype of the actual tensor.
    pub fn actual_dtype(&self) -> DType {
        self.actual_dtype
    }

    /// The dtype of the expected tensor.
    pub fn expected_dtype(&self) -> DType {
        self.expected_dtype
    }

    /// Whether the shapes are equal. If not, no values are compared, and the JSON has
    /// `"reason": "shape_mismatch"`.
    pub fn shape_match(&self) -> bool {
        self.reason.is_none()
    }

    /// Whether the dtypes are equal, apart from the width of text.
    pub fn dtype_match(&self) -> bool {
        self.actual_dtype.matches(self.expected_dtype)
    }

    /// For floats, whether the same elements are finite on both sides.
    pub fn finite_pattern_match(&self) -> Option<bool> {
        self.values.as_ref()?.finite_pattern_match
    }

    /// For floats, the greatest finite difference. If none is finite, it is 0 for exact tensors
    /// and else infinite.
    pub fn max_abs(&self) -> Option<f64> {
        Some(self.values.as_ref()?.max_abs?.0)
    }

    /// Like [`max_abs`](Self::max_abs), the mean.
    pub fn mean_abs(&self) -> Option<f64> {
        Some(self.values.as_ref()?.mean_abs?.0)
    }

    /// The number of failing elements, if the shapes agree.
    pub fn mismatches(&self) -> Option<u64> {
        Some(self.values.as_ref()?.mismatches)
    }

    /// The number of elements that are NaN in both tensors, whether they pass or not.
    pub fn nan_on_both_sides(&self) -> u64 {
        let count = self
            .values
            .as_ref()
            .and_then(|values| values.nan_on_both_sides);
        count.map_or(0, NonZeroU64::get)
    }

    /// The first failing element with the greatest difference. One that is not finite counts as
    /// the greatest.
    pub fn worst(&self) -> Option<&Mismatch> {
        Some(&self.failure.as_ref()?.worst)
    }

    /// Like [`worst`](Self::worst), by the difference relative to the expected value.
    pub fn worst_relative(&self) -> Option<&Mismatch> {
        self.failure.as_ref()?.worst_relative.as_ref()
    }

    /// The first five failing elements in row-major order.
    pub fn first_mismatches(&self) -> &[Mismatch] {
        self.failure
            .as_ref()
            .map_or(&[], |failure| &failure.first_mismatches)
    }

    /// The number of failing elements with a NaN on either side.
    pub fn nan_mismatches(&self) -> u64 {
        self.failure
            .as_ref()
            .map_or(0, |failure| failure.nan_mismatches)
    }

    /// The number of other failing elements with an infinity on either side.
    pub fn infinity_mismatches(&self) -> u64 {
        self.failure
            .as_ref()
            .map_or(0, |failure| failure.infinity_mismatches)
    }

    /// The absolute tolerance that the elements failed, unless they had to be equal.
    pub fn atol(&self) -> Option<f64> {
        Some(self.failure.as_ref()?.atol?.0)
    }

    /// The relative tolerance that the elements failed, unless they had to be equal.
    pub fn rtol(&self) -> Option<f64> {
        Some(self.failure.as_ref()?.rtol?.0)
    }

    /// The tolerance in units in the last place that the elements failed, if one was set.
    pub fn ulps(&self) -> Option<f64> {
        Some(self.failure.as_ref()?.ulps?.0)
    }

    /// The least `atol` with which every element would pass at the same `rtol`, if any would do.
    pub fn least_atol(&self) -> Option<f64> {
        Some(self.failure.as_ref()?.least_atol?.0)
    }

    /// `‖actual - expected‖ / ‖expected‖` over the finite differences, unless a norm is 0 or
    /// overflows.
    pub fn relative_l2(&self) -> Option<f64> {
        Some(self.relative_l2?.0)
    }

    /// The cosine of the angle between the tensors, under the same conditions.
    pub fn cosine(&self) -> Option<f64> {
        Some(self.cosine?.0)
    }
}
