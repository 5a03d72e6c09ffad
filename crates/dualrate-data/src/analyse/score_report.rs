//! The scores of a rollout.

use std::fmt::{self, Display};

use core_tensor::JsonFloat;
use core_tensor::support::words;
use serde::Serialize;

/// The simulator's four measures of how far a frame is from the true one, or their means over
/// several frames. [`ScoreReport`] has an example.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Scores {
    #[serde(serialize_with = "JsonFloat::serialize_f64")]
    pub(super) position_mse: f64,
    #[serde(serialize_with = "JsonFloat::serialize_f64")]
    pub(super) velocity_mse: f64,
    #[serde(serialize_with = "JsonFloat::serialize_f64")]
    pub(super) energy_violation: f64,
    #[serde(serialize_with = "JsonFloat::serialize_f64")]
    pub(super) momentum_violation: f64,
}

/// The scores that [`score`](crate::score) gave to each frame of a rollout. It prints as one line,
/// and serialises as the JSON of `dualrate-data score`.
///
/// ```
/// use dualrate_data::{Scene, ScoreOptions, score};
///
/// let truth = Scene::open("tests/fixtures/scene.jsonl")?;
/// let mut states = truth.states(1)?;
/// states[0][2] += 4.0; // One of two objects, with a mass of 2, is too fast along x.
/// let mut rollout = truth.prefix(1)?;
/// rollout.push_frame(&states)?;
///
/// let report = score(&rollout, &truth, &ScoreOptions::new().start_frame(1))?;
/// assert_eq!(report.diverged_at(), None);
/// let (frame, scores) = report.frames().next().unwrap();
/// assert_eq!((frame, scores.position_mse()), (1, 0.0));
/// assert_eq!((scores.velocity_mse(), scores.momentum_violation()), (4.0, 8.0));
/// assert_eq!(report.mean(), scores);
/// # Ok::<(), dualrate_data::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ScoreReport {
    pub(super) passed: bool,
    pub(super) start_frame: usize,
    pub(super) diverged_at: Option<usize>,
    pub(super) mean: Scores,
    pub(super) warnings: Vec<String>,
    pub(super) frames: Vec<Scores>,
}

impl Scores {
    /// Returns the mean squared error of the objects' x and y.
    pub fn position_mse(&self) -> f64 {
        self.position_mse
    }

    /// Returns the mean squared error of the objects' vx and vy.
    pub fn velocity_mse(&self) -> f64 {
        self.velocity_mse
    }

    /// Returns by how much the kinetic energy ½ Σ m |v|² exceeds the true one, or 0 if it does not.
    pub fn energy_violation(&self) -> f64 {
        self.energy_violation
    }

    /// Returns the length of the difference between the total momentum Σ m v and the true one.
    pub fn momentum_violation(&self) -> f64 {
        self.momentum_violation
    }

    pub(super) fn mean_of(frames: &[Self]) -> Self {
        let mean = |measure: fn(&Self) -> f64| {
            frames.iter().map(measure).sum::<f64>() / frames.len() as f64
        };
        Self {
            position_mse: mean(Self::position_mse),
            velocity_mse: mean(Self::velocity_mse),
            energy_violation: mean(Self::energy_violation),
            momentum_violation: mean(Self::momentum_violation),
        }
    }
}

impl ScoreReport {
    /// Returns whether the rollout stayed finite. It says nothing of how good the scores are.
    pub fn passed(&self) -> bool {
        self.passed
    }

    /// Returns the index of the rollout's first frame with a number that is not finite as float32.
    pub fn diverged_at(&self) -> Option<usize> {
        self.diverged_at
    }

    /// Returns the means over the frames that were scored.
    pub fn mean(&self) -> Scores {
        self.mean
    }

    /// Returns the index and the scores of each frame that was scored. There is at least one.
    pub fn frames(&self) -> impl ExactSizeIterator<Item = (usize, Scores)> {
        let numbered = self.frames.iter().enumerate();
        numbered.map(|(place, &scores)| (self.start_frame + place, scores))
    }

    /// Returns a sentence for each thing that may distort the scores: frames that only one scene
    /// has, first frames that look like the prompt, or headers that differ.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

/// The outcome in one line, such as `Scored 190 frames: position MSE 12.5000, velocity MSE 8.2500`.
impl Display for ScoreReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(index) = self.diverged_at {
            return write!(
                f,
                "FAILED: the rollout is not finite in frame {}",
                index + 1
            );
        }
        write!(
            f,
            "Scored {}: position MSE {:.4}, velocity MSE {:.4}",
            words::counted(self.frames.len(), "frame"),
            self.mean.position_mse,
            self.mean.velocity_mse
        )
    }
}
