//! The outcome of a fit.

use std::fmt::{self, Display};

use core_tensor::support::words;
use serde::Serialize;

use crate::Statistics;

/// The statistics that [`fit_with_report`](crate::fit_with_report) found, and any doubts about them.
///
/// It serialises as the statistics file, with `warnings` if there are any.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct FitReport {
    #[serde(flatten)]
    pub(super) statistics: Statistics,
    #[serde(skip)]
    pub(super) scenes: usize,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) warnings: Vec<String>,
}

impl FitReport {
    /// The normaliser. The warnings change none of its numbers.
    pub fn statistics(&self) -> &Statistics {
        &self.statistics
    }

    /// A sentence for each thing that would ruin the scaling: a few scenes that hold nearly all the
    /// variance of a column, or a column that varies by little more than rounding.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

/// What was fitted, in one line, such as `Fitted to 285 rows of 6 scenes`.
impl Display for FitReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows = words::counted(self.statistics.count().unwrap_or_default(), "row");
        write!(
            f,
            "Fitted to {rows} of {}",
            words::counted(self.scenes, "scene")
        )
    }
}
