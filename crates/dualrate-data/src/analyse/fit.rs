//! Fits the normaliser to a dataset.

use core_tensor::Result;
use core_tensor::io::Monitor;
use core_tensor::support::{for_each_in_order, in_file};

use super::first_width::FirstWidth;
use super::moments::SceneMoments;
use super::spread::Spread;
use crate::{Dataset, FitReport, Statistics};

/// One step needs two frames.
const MIN_FRAMES: usize = 2;

/// How [`fit`] runs.
#[derive(Clone, Debug, Default)]
pub struct FitOptions {
    monitor: Monitor,
}

impl FitOptions {
    /// Options with no monitor.
    pub fn new() -> Self {
        Self::default()
    }

    /// Receives the number of scenes done, and can cancel.
    #[must_use]
    pub fn monitor(mut self, monitor: Monitor) -> Self {
        self.monitor = monitor;
        self
    }
}

/// The mean and population standard deviation of every object's state and step, over every frame
/// that has a successor. A standard deviation below 1e-6 becomes 1.
///
/// The result is the same, bit for bit, on any number of threads. [`fit_with_report`] gives the same
/// numbers, and also warns of scenes that ruin them.
///
/// # Errors
/// The first scene that cannot be read or has a [`ProblemKind`](crate::ProblemKind), or
/// cancellation.
pub fn fit(dataset: &Dataset, options: &FitOptions) -> crate::Result<Statistics> {
    Ok(fit_with_report(dataset, options)?.statistics)
}

/// Does what [`fit`] does, and warns of data that would ruin the scaling.
///
/// ```
/// use dualrate_data::{Dataset, FitOptions, fit_with_report};
///
/// let report = fit_with_report(&Dataset::open("tests/fixtures/cache")?, &FitOptions::new())?;
/// for warning in report.warnings() {
///     eprintln!("warning: {warning}");
/// }
/// println!("{report}: {:?}", report.statistics().delta_std());
/// # Ok::<(), dualrate_data::Error>(())
/// ```
///
/// # Errors
/// The first scene that cannot be read or has a [`ProblemKind`](crate::ProblemKind), or
/// cancellation.
pub fn fit_with_report(dataset: &Dataset, options: &FitOptions) -> crate::Result<FitReport> {
    let measure = |index| -> Result<_> {
        let scene = dataset.scene(index)?;
        scene.require_sound(MIN_FRAMES)?;
        Ok((scene.static_width(), SceneMoments::of(&scene)?))
    };
    let mut spread = Spread::default();
    let mut first_width = FirstWidth::default();
    let add = |index, measured: Result<(usize, SceneMoments)>| {
        in_file(dataset.path(index), || {
            let (width, moments) = measured?;
            spread.add(index, &moments);
            first_width.require(dataset, index, width)
        })
    };
    for_each_in_order(dataset.len(), &options.monitor, measure, add)?;

    let SceneMoments { states, steps } = spread.total;
    Ok(FitReport {
        statistics: Statistics::from_scales(Some(states.count), states.scale(), steps.scale())?,
        scenes: dataset.len(),
        warnings: spread.warnings(dataset),
    })
}
