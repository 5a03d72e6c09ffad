//! Fills in a comparison as the passes over the values finish.

use std::num::NonZeroU64;

use super::{Comparison, Failure, Reason, Values};
use crate::analyse::compare::Mismatch;
use crate::analyse::compare::blocks::{Operand, Operands};
use crate::analyse::compare::pair::{Domain, Rule};
use crate::analyse::compare::sums::relative_l2;
use crate::analyse::compare::survey::{Place, Survey};
use crate::analyse::compare::tally::Tally;
use crate::{JsonFloat, Result};

impl Comparison {
    /// A failing comparison that knows no values yet.
    pub(in crate::analyse::compare) fn of_headers(
        actual: &dyn Operand,
        expected: &dyn Operand,
    ) -> Self {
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

    pub(in crate::analyse::compare) fn with_tally(mut self, tally: &Tally, rule: &Rule) -> Self {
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

    pub(in crate::analyse::compare) fn with_survey(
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
}
