//! The metrics of a score.

use std::fmt::{self, Display};

use core_tensor::JsonFloat;
use core_tensor::support::words;
use serde::Serialize;

use super::Moments;

/// The errors of predictions: pooled over all counted points, and field by field.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ScoreReport {
    passed: bool,
    relative_l2: JsonFloat,
    rmse: JsonFloat,
    mae: JsonFloat,
    max_abs: JsonFloat,
    mean_relative_l2: JsonFloat,
    mean_vrmse: Option<JsonFloat>,
    worst_field: usize,
    zero_targets: Vec<usize>,
    fields: Vec<FieldScore>,
}

/// The errors of one field. All are `None` if none of its points counts.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct FieldScore {
    relative_l2: Option<JsonFloat>,
    rmse: Option<JsonFloat>,
    mae: Option<JsonFloat>,
    max_abs: Option<JsonFloat>,
    vrmse: Option<JsonFloat>,
}

impl ScoreReport {
    /// `None` if no field has a point that counts.
    pub(super) fn new(moments: &[Option<Moments>], max_relative_l2: Option<f64>) -> Option<Self> {
        let counted: Vec<Moments> = moments.iter().flatten().copied().collect();
        let pooled = Moments::pool(&counted)?;
        let numbered = || {
            moments
                .iter()
                .enumerate()
                .filter_map(|(index, field)| Some((index, (*field)?)))
        };
        // Of equal maxima the last is taken, hence the reversal.
        let (worst_field, _) = numbered()
            .rev()
            .max_by(|(_, a), (_, b)| a.relative_l2().total_cmp(&b.relative_l2()))?;
        Some(Self {
            passed: max_relative_l2.is_none_or(|limit| pooled.relative_l2() <= limit),
            relative_l2: JsonFloat(pooled.relative_l2()),
            rmse: JsonFloat(pooled.rmse()),
            mae: JsonFloat(pooled.mae()),
            max_abs: JsonFloat(pooled.max_abs),
            mean_relative_l2: mean(counted.iter().map(Moments::relative_l2))?,
            mean_vrmse: mean(counted.iter().filter_map(Moments::vrmse)),
            worst_field,
            zero_targets: numbered()
                .filter(|(_, field)| field.target_is_zero)
                .map(|(index, _)| index)
                .collect(),
            fields: moments
                .iter()
                .map(|field| FieldScore::new(field.as_ref()))
                .collect(),
        })
    }

    /// Whether the pooled relative L2 error is within the options' limit, if they have one.
    pub fn passed(&self) -> bool {
        self.passed
    }

    /// ‖target − prediction‖ / (‖target‖ + 1e-12), pooled. Large fields dominate it.
    pub fn relative_l2(&self) -> f64 {
        self.relative_l2.0
    }

    /// The root of the mean squared error, pooled.
    pub fn rmse(&self) -> f64 {
        self.rmse.0
    }

    /// The mean absolute error, pooled.
    pub fn mae(&self) -> f64 {
        self.mae.0
    }

    /// The largest absolute error.
    pub fn max_abs(&self) -> f64 {
        self.max_abs.0
    }

    /// The mean of the fields' relative L2 errors, which most papers report (PDEBench's nRMSE).
    pub fn mean_relative_l2(&self) -> f64 {
        self.mean_relative_l2.0
    }

    /// The mean of the fields' [`vrmse`](FieldScore::vrmse), if any has one.
    pub fn mean_vrmse(&self) -> Option<f64> {
        unwrapped(self.mean_vrmse)
    }

    /// The first field with the largest relative L2 error.
    pub fn worst_field(&self) -> usize {
        self.worst_field
    }

    /// The fields whose counted targets are all zero. Any error there is divided by 1e-12, and
    /// swamps [`mean_relative_l2`](Self::mean_relative_l2).
    pub fn zero_targets(&self) -> &[usize] {
        &self.zero_targets
    }

    /// The errors of each field.
    pub fn fields(&self) -> &[FieldScore] {
        &self.fields
    }
}

/// Prints one line with the verdict and the pooled and mean relative L2 errors.
impl Display for ScoreReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}: relative L2 {:.4e} pooled, and {:.4e} in the mean of {}",
            words::verdict(self.passed),
            self.relative_l2(),
            self.mean_relative_l2(),
            words::counted(self.fields.len(), "field")
        )
    }
}

impl FieldScore {
    fn new(moments: Option<&Moments>) -> Self {
        Self {
            relative_l2: moments.map(Moments::relative_l2).map(JsonFloat),
            rmse: moments.map(Moments::rmse).map(JsonFloat),
            mae: moments.map(Moments::mae).map(JsonFloat),
            max_abs: moments.map(|moments| JsonFloat(moments.max_abs)),
            vrmse: moments.and_then(Moments::vrmse).map(JsonFloat),
        }
    }

    /// ‖target − prediction‖ / (‖target‖ + 1e-12).
    pub fn relative_l2(&self) -> Option<f64> {
        unwrapped(self.relative_l2)
    }

    /// The root of the mean squared error.
    pub fn rmse(&self) -> Option<f64> {
        unwrapped(self.rmse)
    }

    /// The mean absolute error.
    pub fn mae(&self) -> Option<f64> {
        unwrapped(self.mae)
    }

    /// The largest absolute error.
    pub fn max_abs(&self) -> Option<f64> {
        unwrapped(self.max_abs)
    }

    /// The Well's √(MSE / (var + 1e-7)), where var is the target's variance with the divisor
    /// n − 1. It needs two points.
    pub fn vrmse(&self) -> Option<f64> {
        unwrapped(self.vrmse)
    }
}

fn unwrapped(value: Option<JsonFloat>) -> Option<f64> {
    value.map(|value| value.0)
}

/// Divides before adding, so that the sum cannot overflow.
fn mean(values: impl Iterator<Item = f64> + Clone) -> Option<JsonFloat> {
    let count = values.clone().count();
    (count > 0).then(|| JsonFloat(values.map(|value| value / count as f64).sum()))
}
