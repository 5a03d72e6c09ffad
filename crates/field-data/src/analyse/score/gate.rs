//! Limits on the relative L2 error.

use std::fmt::{self, Display};

use core_tensor::JsonFloat;
use serde::Serialize;

/// Which relative L2 error a limit is on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Gated {
    Pooled,
    Mean,
    Worst,
}

/// One limit on the relative L2 error that the [`ScoreOptions`](crate::ScoreOptions) set, with its
/// verdict. It prints as a sentence.
///
/// ```
/// use field_data::{Prediction, ScoreOptions, Target};
///
/// let options = ScoreOptions::new().max_mean_relative_l2(0.1);
/// let report = Target::new([3.0, 4.0]).score(&Prediction::new([3.0, 3.0]), &options)?;
/// let gate = &report.gates()[0];
/// assert!(!gate.passed());
/// assert_eq!(gate.to_string(), "the mean relative L2 is above 0.1");
/// # Ok::<(), field_data::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct ScoreGate {
    figure: Gated,
    value: Option<JsonFloat>,
    limit: JsonFloat,
    passed: bool,
}

impl ScoreGate {
    pub(super) fn new(figure: Gated, value: Option<f64>, limit: f64) -> Self {
        Self {
            figure,
            value: value.map(JsonFloat),
            limit: JsonFloat(limit),
            passed: value.is_some_and(|value| value <= limit),
        }
    }

    /// Returns whether the figure is within the limit.
    pub fn passed(&self) -> bool {
        self.passed
    }
}

impl Display for ScoreGate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let figure = match self.figure {
            Gated::Pooled => "pooled",
            Gated::Mean => "mean",
            Gated::Worst => "worst field's",
        };
        let relation = match self.value {
            None => "not known to be within",
            Some(_) if self.passed => "within",
            Some(_) => "above",
        };
        write!(f, "the {figure} relative L2 is {relation} {}", self.limit.0)
    }
}
