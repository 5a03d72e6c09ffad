//! Compares a rollout with the simulator's own frames, by the simulator's own measures.

use core_tensor::support::words;
use core_tensor::{Error, Result};

use super::{ScoreReport, Scores};
use crate::Scene;
use crate::model::State;

/// The place of the mass among the simulator's static features.
const MASS: usize = 4;

/// The settings of [`score`], which choose the frames to compare.
///
/// ```
/// use dualrate_data::{Scene, ScoreOptions, score};
///
/// let scene = Scene::open("tests/fixtures/scene.jsonl")?;
/// let report = score(&scene, &scene, &ScoreOptions::new().start_frame(1))?;
/// assert_eq!((scene.frame_count(), report.frames().len()), (2, 1));
/// # Ok::<(), dualrate_data::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct ScoreOptions {
    start_frame: Option<usize>,
}

impl ScoreOptions {
    /// Creates options that score every frame that both scenes have.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the index of the first frame to score. The default is 0.
    ///
    /// Give the number of frames that the model was prompted with, since those would count as
    /// perfect.
    #[must_use]
    pub fn start_frame(mut self, index: usize) -> Self {
        self.start_frame = Some(index);
        self
    }
}

/// Scores each frame of `rollout` against the same frame of `truth`.
///
/// The masses are the fifth static feature of `truth`. If the rollout has a number that is not
/// finite, the report does not [pass](ScoreReport::passed).
///
/// ```
/// use dualrate_data::{Scene, ScoreOptions, score};
///
/// let truth = Scene::open("tests/fixtures/scene.jsonl")?;
/// let mut rollout = truth.prefix(1)?;
/// rollout.push_frame(&truth.states(0)?)?; // a model that moves nothing
///
/// let report = score(&rollout, &truth, &ScoreOptions::new().start_frame(1))?;
/// assert!(report.passed() && report.mean().position_mse() > 0.0);
/// # Ok::<(), dualrate_data::Error>(())
/// ```
///
/// # Errors
/// The scenes have different objects, there is no frame to score, or `truth` has no masses or is
/// [unfit](Scene::check).
pub fn score(rollout: &Scene, truth: &Scene, options: &ScoreOptions) -> crate::Result<ScoreReport> {
    truth
        .require_sound(0)
        .map_err(|error| error.context("the true scene"))?;
    require_same_objects(rollout, truth)?;
    let masses = masses(truth)?;
    let start_frame = options.start_frame.unwrap_or_default();
    let end = rollout.frame_count().min(truth.frame_count());
    if start_frame >= end {
        let shared = words::counted(end, "frame");
        let message = format!(
            "there is nothing to score from frame index {start_frame}: the scenes share {shared}"
        );
        return Err(Error::invalid_argument(message).into());
    }

    let compare = |index| {
        frame_scores(
            &rollout.frame(index).states,
            &truth.frame(index).states,
            &masses,
        )
    };
    let frames: Vec<_> = (start_frame..end).map(compare).collect();
    let has_diverged = |&index: &usize| rollout.frame(index).require_finite().is_err();
    let diverged_at = (0..rollout.frame_count()).find(has_diverged);
    Ok(ScoreReport {
        passed: diverged_at.is_none(),
        start_frame,
        diverged_at,
        mean: Scores::mean_of(&frames),
        warnings: warnings(rollout, truth, options, end),
        frames,
    })
}

fn require_same_objects(rollout: &Scene, truth: &Scene) -> Result<()> {
    if rollout.ids() == truth.ids() {
        return Ok(());
    }
    let [ours, theirs] =
        [rollout, truth].map(|scene| words::listed(scene.ids(), scene.object_count()));
    Err(Error::invalid_argument(format_args!(
        "the scenes must have the same objects in the same order, and their ids are [{ours}] and [{theirs}]"
    )))
}

fn masses(scene: &Scene) -> Result<Vec<f64>> {
    let width = scene.static_width();
    if width <= MASS {
        return Err(Error::invalid_argument(format_args!(
            "the true scene has no masses: they are the fifth static feature, and it has {width}"
        )));
    }
    let rows = scene.static_features().chunks(width);
    Ok(rows.map(|row| row[MASS].into()).collect())
}

fn frame_scores(predicted: &[State], truth: &[State], masses: &[f64]) -> Scores {
    let (mut position, mut velocity, mut energy_gain) = (0.0, 0.0, 0.0);
    let mut momentum = [0.0; 2];
    for ((&[x, y, vx, vy, ..], truth), mass) in predicted.iter().zip(truth).zip(masses) {
        let &[true_x, true_y, true_vx, true_vy, ..] = truth;
        position += squared_length(x - true_x, y - true_y);
        velocity += squared_length(vx - true_vx, vy - true_vy);
        energy_gain += 0.5 * mass * (squared_length(vx, vy) - squared_length(true_vx, true_vy));
        momentum[0] += mass * (vx - true_vx);
        momentum[1] += mass * (vy - true_vy);
    }
    let coordinates = 2.0 * masses.len() as f64;
    Scores {
        position_mse: position / coordinates,
        velocity_mse: velocity / coordinates,
        // `max` would turn NaN into a perfect score.
        energy_violation: if energy_gain < 0.0 { 0.0 } else { energy_gain },
        momentum_violation: squared_length(momentum[0], momentum[1]).sqrt(),
    }
}

fn squared_length(x: f64, y: f64) -> f64 {
    x * x + y * y
}

fn warnings(rollout: &Scene, truth: &Scene, options: &ScoreOptions, end: usize) -> Vec<String> {
    let mut warnings = Vec::new();
    if rollout.header_text() != truth.header_text() {
        warnings.push("the two headers differ, so the rollout may be of another scene".to_owned());
    }
    if rollout.frame_count() != truth.frame_count() {
        warnings.push(format!(
            "the rollout has {} and the true scene {}; only those that both have were scored",
            words::counted(rollout.frame_count(), "frame"),
            words::count(truth.frame_count())
        ));
    }
    let differs = |&index: &usize| rollout.frame(index).states != truth.frame(index).states;
    if let (None, Some(equal @ 1..)) = (options.start_frame, (0..end).find(differs)) {
        warnings.push(format!(
            "the scenes begin with {}, which count as perfect; if that was the prompt, start at \
             frame index {equal}",
            words::counted(equal, "equal frame")
        ));
    }
    warnings
}
