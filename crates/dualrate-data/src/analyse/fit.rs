//! Fits the normaliser to a dataset.

use core_tensor::Result;
use core_tensor::io::Monitor;
use core_tensor::support::{for_each_in_order, in_file};

use super::first_width::FirstWidth;
use super::moments::Moments;
use crate::model::state_features;
use crate::{Dataset, Scene, Statistics};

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

#[derive(Debug, Default)]
struct Totals {
    states: Moments,
    steps: Moments,
}

/// The mean and population standard deviation of every object's state and step, over every frame
/// that has a successor. A standard deviation below 1e-6 becomes 1.
///
/// The result is the same, bit for bit, on any number of threads.
///
/// # Errors
/// The first scene that cannot be read or has a [`ProblemKind`](crate::ProblemKind), or
/// cancellation.
pub fn fit(dataset: &Dataset, options: &FitOptions) -> crate::Result<Statistics> {
    let measure = |index| -> Result<_> {
        let scene = dataset.scene(index)?;
        Ok((scene.static_width(), Totals::of(&scene)?))
    };
    let mut totals = Totals::default();
    let mut first_width = FirstWidth::default();
    let add = |index, measured: Result<(usize, Totals)>| {
        in_file(dataset.path(index), || {
            let (width, scene) = measured?;
            totals.states.merge(&scene.states);
            totals.steps.merge(&scene.steps);
            first_width.require(dataset, index, width)
        })
    };
    for_each_in_order(dataset.len(), &options.monitor, measure, add)?;

    let count = Some(totals.states.count);
    let (state, delta) = (totals.states.scale(), totals.steps.scale());
    Ok(Statistics::from_scales(count, state, delta)?)
}

impl Totals {
    fn of(scene: &Scene) -> Result<Self> {
        scene.require_sound(MIN_FRAMES)?;
        let mut totals = Self::default();
        for index in 0..scene.frame_count() - 1 {
            let states = scene.narrow_states(index);
            let states: Vec<_> = states.iter().copied().map(state_features).collect();
            totals.states.merge(&Moments::of(&states));
            totals
                .steps
                .merge(&Moments::of(&scene.finite_steps(index)?));
        }
        Ok(totals)
    }
}
