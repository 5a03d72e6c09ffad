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

/// The settings of [`fit`] and [`fit_with_report`].
///
/// ```
/// use std::ops::ControlFlow;
/// use dualrate_data::{Dataset, ErrorKind, FitOptions, Monitor, fit};
///
/// let cancel = Monitor::new(|_progress| ControlFlow::Break(()));
/// let options = FitOptions::new().monitor(cancel);
/// let error = fit(&Dataset::open("tests/fixtures/cache")?, &options).unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::Cancelled);
/// # Ok::<(), dualrate_data::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct FitOptions {
    monitor: Monitor,
}

impl FitOptions {
    /// Creates options that report no progress.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets a callback that receives the number of scenes read, and can cancel. By default there is
    /// none.
    #[must_use]
    pub fn monitor(mut self, monitor: Monitor) -> Self {
        self.monitor = monitor;
        self
    }
}

/// Computes the statistics that normalise a dataset: the mean and the population standard deviation
/// of the objects' states, and of their steps to the next frame. Every frame but a scene's last
/// counts. A standard deviation below 1e-6 becomes 1.
///
/// The result is the same, bit for bit, on any number of threads. [`fit_with_report`] gives the same
/// numbers, and also warns of scenes that ruin them.
///
/// ```
/// use dualrate_data::{Dataset, FitOptions, fit};
///
/// let statistics = fit(&Dataset::open("tests/fixtures/cache")?, &FitOptions::new())?;
/// let [mean_x, mean_y, ..] = statistics.state_mean();
/// assert_eq!((mean_x.round(), mean_y.round()), (405.0, 286.0));
/// # Ok::<(), dualrate_data::Error>(())
/// ```
///
/// # Errors
/// A scene cannot be read or has a [problem](crate::ProblemKind), or the monitor cancels. The error
/// names the first such scene.
pub fn fit(dataset: &Dataset, options: &FitOptions) -> crate::Result<Statistics> {
    Ok(fit_with_report(dataset, options)?.statistics)
}

/// Computes the same statistics as [`fit`], and also warns of data that would ruin the scaling,
/// such as a simulation that has exploded.
///
/// ```
/// use dualrate_data::{Dataset, FitOptions, fit_with_report};
///
/// let report = fit_with_report(&Dataset::open("tests/fixtures/cache")?, &FitOptions::new())?;
/// assert!(report.warnings().is_empty());
/// # Ok::<(), dualrate_data::Error>(())
/// ```
///
/// # Errors
/// A scene cannot be read or has a [problem](crate::ProblemKind), or the monitor cancels. The error
/// names the first such scene.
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
