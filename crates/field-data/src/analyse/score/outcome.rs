//! What became of one field.

use std::fmt::{self, Display};

use core_tensor::JsonFloat;
use serde::Serialize;

use super::moments::Moments;

#[derive(Clone, Copy)]
pub(super) enum Outcome {
    Scored {
        moments: Moments,
        h1: Option<f64>,
    },
    /// The mask leaves no point.
    Uncounted,
    Diverged(Divergence),
}

impl Outcome {
    pub(super) fn moments(&self) -> Option<&Moments> {
        match self {
            Self::Scored { moments, .. } => Some(moments),
            _ => None,
        }
    }

    pub(super) fn h1(&self) -> Option<f64> {
        match self {
            Self::Scored { h1, .. } => *h1,
            _ => None,
        }
    }

    pub(super) fn divergence(&self) -> Option<Divergence> {
        match self {
            Self::Diverged(divergence) => Some(*divergence),
            _ => None,
        }
    }
}

/// A field whose prediction is NaN or infinite at a point that is scored. It prints as a sentence
/// with the first such point and its value.
///
/// ```
/// use field_data::{Prediction, ScoreOptions, Target, ndarray::array};
///
/// let target = Target::new(array![[1.0, 2.0], [3.0, 4.0]]);
/// let prediction = Prediction::new(array![[1.0, 2.0], [f64::INFINITY, 4.0]]);
/// let divergence = target.score(&prediction, &ScoreOptions::new())?.diverged()[0];
/// assert_eq!((divergence.field(), divergence.point()), (1, 0));
/// # Ok::<(), field_data::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Divergence {
    field: usize,
    point: usize,
    /// As JSON spells it. Unlike a NaN, text equals itself.
    value: &'static str,
}

impl Divergence {
    pub(super) fn new(field: usize, point: usize, value: f64) -> Self {
        let value = match value {
            f64::INFINITY => "inf",
            f64::NEG_INFINITY => "-inf",
            _ => "nan",
        };
        Self {
            field,
            point,
            value,
        }
    }

    /// Returns the field's index in [`ScoreReport::fields`](crate::ScoreReport::fields).
    pub fn field(&self) -> usize {
        self.field
    }

    /// Returns the first point that is not finite, counted through the field in row-major order.
    pub fn point(&self) -> usize {
        self.point
    }
}

impl Display for Divergence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            field,
            point,
            value,
        } = self;
        write!(
            f,
            "the prediction is not finite at point {point} of field {field}: {value}"
        )
    }
}

/// The errors of one field. All are `None` if the mask selects none of its points, or if it
/// diverged.
///
/// ```
/// use field_data::{Prediction, ScoreOptions, Target, ndarray::array};
///
/// let target = Target::new(array![[1.0, 2.0], [3.0, 4.0]]);
/// let prediction = Prediction::new(array![[1.0, 2.0], [3.0, 5.0]]);
/// let second = target.score(&prediction, &ScoreOptions::new())?.fields()[1];
/// assert_eq!((second.mae(), second.max_abs()), (Some(0.5), Some(1.0)));
/// # Ok::<(), field_data::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct FieldScore {
    relative_l2: Option<JsonFloat>,
    rmse: Option<JsonFloat>,
    mae: Option<JsonFloat>,
    max_abs: Option<JsonFloat>,
    vrmse: Option<JsonFloat>,
}

impl FieldScore {
    pub(super) fn new(moments: Option<&Moments>) -> Self {
        Self {
            relative_l2: moments.map(Moments::relative_l2).map(JsonFloat),
            rmse: moments.map(Moments::rmse).map(JsonFloat),
            mae: moments.map(Moments::mae).map(JsonFloat),
            max_abs: moments.map(|moments| JsonFloat(moments.max_abs)),
            vrmse: moments.and_then(Moments::vrmse).map(JsonFloat),
        }
    }

    /// Returns ‖target − prediction‖ / (‖target‖ + 1e-12).
    pub fn relative_l2(&self) -> Option<f64> {
        unwrapped(self.relative_l2)
    }

    /// Returns the root of the mean squared error.
    pub fn rmse(&self) -> Option<f64> {
        unwrapped(self.rmse)
    }

    /// Returns the mean absolute error.
    pub fn mae(&self) -> Option<f64> {
        unwrapped(self.mae)
    }

    /// Returns the largest absolute error.
    pub fn max_abs(&self) -> Option<f64> {
        unwrapped(self.max_abs)
    }

    /// Returns √(MSE / (var + 1e-7)), where var is the target's variance with the divisor n − 1, or
    /// `None` for fewer than two points. It is The Well's VRMSE if the field is one channel at one
    /// step.
    pub fn vrmse(&self) -> Option<f64> {
        unwrapped(self.vrmse)
    }
}

pub(super) fn unwrapped(value: Option<JsonFloat>) -> Option<f64> {
    value.map(|value| value.0)
}
