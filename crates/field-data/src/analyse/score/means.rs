//! Figures that are taken field by field and then averaged.

use core_tensor::JsonFloat;
use serde::Serialize;

use super::layout::Layout;
use super::moments::Moments;
use super::outcome::{Outcome, unwrapped};

/// Errors averaged over fields: all those of a report, or those of one step or channel. A mean is
/// `None` if no field has that figure.
///
/// The means equal the published figures that their methods name if a field is one channel at one
/// step. To make it so, name the axes of space with
/// [`ScoreOptions::grid_axes`](crate::ScoreOptions::grid_axes).
///
/// ```
/// use field_data::{Prediction, ScoreOptions, Target, ndarray::array};
///
/// // One sample of two steps, whose error grows.
/// let target = Target::new(array![[[1.0, 2.0], [1.0, 2.0]]]);
/// let prediction = Prediction::new(array![[[1.0, 2.0], [4.0, 5.0]]]);
/// let report = target.score(&prediction, &ScoreOptions::new().step_axis(1))?;
/// let by_step: Vec<_> = report.steps().iter().map(|step| step.rmse()).collect();
/// assert_eq!((by_step, report.means().rmse()), (vec![Some(0.0), Some(3.0)], Some(1.5)));
/// # Ok::<(), field_data::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct MeanScore {
    scored_fields: usize,
    diverged_fields: usize,
    mean_relative_l2: Option<JsonFloat>,
    mean_rmse: Option<JsonFloat>,
    mean_mae: Option<JsonFloat>,
    mean_nrmse: Option<JsonFloat>,
    mean_vrmse: Option<JsonFloat>,
    mean_relative_h1: Option<JsonFloat>,
}

impl MeanScore {
    pub(super) fn of<'a>(outcomes: impl Iterator<Item = &'a Outcome> + Clone) -> Self {
        let scored = outcomes.clone().filter_map(Outcome::moments);
        Self {
            scored_fields: scored.clone().count(),
            diverged_fields: outcomes.clone().filter_map(Outcome::divergence).count(),
            mean_relative_l2: mean(scored.clone().map(Moments::relative_l2)),
            mean_rmse: mean(scored.clone().map(Moments::rmse)),
            mean_mae: mean(scored.clone().map(Moments::mae)),
            mean_nrmse: mean(scored.clone().map(Moments::nrmse)),
            mean_vrmse: mean(scored.filter_map(Moments::vrmse)),
            mean_relative_h1: mean(outcomes.filter_map(Outcome::h1)),
        }
    }

    /// The means at each place along a counting axis, if there is one.
    pub(super) fn along(axis: Option<usize>, layout: &Layout, outcomes: &[Outcome]) -> Vec<Self> {
        let Some(axis) = axis else {
            return Vec::new();
        };
        let (len, runs) = (layout.shape()[axis], outcomes.chunks(layout.stride(axis)));
        let at = |place| Self::of(runs.clone().skip(place).step_by(len).flatten());
        (0..len).map(at).collect()
    }

    /// Returns how many fields the means are taken over.
    pub fn scored_fields(&self) -> usize {
        self.scored_fields
    }

    /// Returns how many fields are left out of the means because their prediction is not finite.
    pub fn diverged_fields(&self) -> usize {
        self.diverged_fields
    }

    /// Returns the mean of ‖target − prediction‖ / (‖target‖ + 1e-12).
    pub fn relative_l2(&self) -> Option<f64> {
        unwrapped(self.mean_relative_l2)
    }

    /// Returns the mean of the root mean squared errors: The Well's RMSE.
    pub fn rmse(&self) -> Option<f64> {
        unwrapped(self.mean_rmse)
    }

    /// Returns the mean of the mean absolute errors: The Well's MAE.
    pub fn mae(&self) -> Option<f64> {
        unwrapped(self.mean_mae)
    }

    /// Returns the mean of √(MSE / (mean target² + 1e-7)): The Well's NRMSE.
    pub fn nrmse(&self) -> Option<f64> {
        unwrapped(self.mean_nrmse)
    }

    /// Returns the mean of the fields' [`vrmse`](crate::FieldScore::vrmse): The Well's VRMSE.
    pub fn vrmse(&self) -> Option<f64> {
        unwrapped(self.mean_vrmse)
    }

    /// Returns the mean relative error of values and first derivatives together, if the options
    /// [ask for it](crate::ScoreOptions::h1): neuraloperator's `H1Loss` with `reduction="mean"`.
    pub fn relative_h1(&self) -> Option<f64> {
        unwrapped(self.mean_relative_h1)
    }
}

/// Divides before adding, so that the sum cannot overflow.
pub(super) fn mean(values: impl Iterator<Item = f64> + Clone) -> Option<JsonFloat> {
    let count = values.clone().count();
    (count > 0).then(|| JsonFloat(values.map(|value| value / count as f64).sum()))
}
