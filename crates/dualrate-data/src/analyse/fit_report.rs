//! The outcome of a fit.

use std::fmt::{self, Display};

use core_tensor::support::words;
use serde::Serialize;

use crate::Statistics;

/// The statistics that [`fit_with_report`](crate::fit_with_report) computed, and its warnings about
/// the data.
///
/// It serialises as the statistics file, with `warnings` if there are any.
///
/// ```
/// use dualrate_data::{Dataset, FitOptions, fit_with_report};
///
/// let report = fit_with_report(&Dataset::open("tests/fixtures/cache")?, &FitOptions::new())?;
/// for warning in report.warnings() {
///     eprintln!("warning: {warning}");
/// }
/// assert_eq!(report.to_string(), "Fitted to 130 rows of 5 scenes");
/// assert_eq!(report.statistics().count(), Some(130));
/// # Ok::<(), dualrate_data::Error>(())
/// ```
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
    /// Returns the statistics. The warnings change none of their numbers.
    pub fn statistics(&self) -> &Statistics {
        &self.statistics
    }

    /// Returns a sentence for each thing that would ruin the scaling: a few scenes that hold nearly
    /// all the variance of a column, or a column that varies by little more than rounding.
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
