//! The means and spreads that scale states and steps, and their inverse.

use std::array;

use core_tensor::io::PythonFloat;
use core_tensor::{Error, Result};
use serde::{Serialize, Serializer};

use super::{COLUMNS, FORMAT_VERSION, delta_features, state_features};

/// The normaliser: a mean and a standard deviation for each column of states and of steps.
///
/// It serialises as the statistics file. Every operation on states rounds to float32, as the
/// batches do, except for [`next_state_f64`](Self::next_state_f64).
///
/// ```
/// use dualrate_data::Statistics;
///
/// let statistics = Statistics::new([0.0; 6], [100.0; 6], [0.0; 6], [2.0; 6])?;
/// let now = [400.0, 300.0, 60.0, 0.0, 0.0, 0.0];
/// let next = [401.0, 300.0, 60.0, -16.0, 0.0, 0.0];
/// let target = statistics.normalize_delta(now, next);
/// assert_eq!(target, [0.5, 0.0, 0.0, -8.0, 0.0, 0.0]);
/// assert_eq!(statistics.next_state(now, target), next);
/// # Ok::<(), dualrate_data::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Statistics {
    count: Option<u64>,
    state: Scale,
    delta: Scale,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Scale {
    pub(crate) mean: [f64; 6],
    pub(crate) std: [f64; 6],
}

impl Statistics {
    /// Creates statistics from numbers that you have already, such as those of another normaliser.
    /// Use [`fit`](crate::fit) to compute them from a dataset.
    ///
    /// Each array has the columns of a state. The example of [`Statistics`] shows a call.
    ///
    /// # Errors
    /// A number is not finite as float32, or a standard deviation is not positive as float32.
    pub fn new(
        state_mean: [f64; 6],
        state_std: [f64; 6],
        delta_mean: [f64; 6],
        delta_std: [f64; 6],
    ) -> crate::Result<Self> {
        let scale = |mean, std| Scale { mean, std };
        let (state, delta) = (scale(state_mean, state_std), scale(delta_mean, delta_std));
        Ok(Self::from_scales(None, state, delta)?)
    }

    pub(crate) fn from_scales(count: Option<u64>, state: Scale, delta: Scale) -> Result<Self> {
        state.validate("state")?;
        delta.validate("delta")?;
        Ok(Self {
            count,
            state,
            delta,
        })
    }

    /// Returns how many rows were fitted, if that is known.
    pub fn count(&self) -> Option<u64> {
        self.count
    }

    /// Returns the mean of each column of the states.
    pub fn state_mean(&self) -> [f64; 6] {
        self.state.mean
    }

    /// Returns the standard deviation of each column of the states.
    pub fn state_std(&self) -> [f64; 6] {
        self.state.std
    }

    /// Returns the mean of each column of the steps.
    pub fn delta_mean(&self) -> [f64; 6] {
        self.delta.mean
    }

    /// Returns the standard deviation of each column of the steps.
    pub fn delta_std(&self) -> [f64; 6] {
        self.delta.std
    }

    /// Turns a state into a row of `cur_state`. It wraps the angle into -π..=π, subtracts the mean
    /// and divides by the standard deviation.
    ///
    /// ```
    /// use dualrate_data::Statistics;
    ///
    /// let statistics = Statistics::new([0.0; 6], [100.0; 6], [0.0; 6], [2.0; 6])?;
    /// let state = [400.0, 300.0, 50.0, 0.0, 0.0, 0.0];
    /// let row = statistics.normalize_state(state);
    /// assert_eq!(row, [4.0, 3.0, 0.5, 0.0, 0.0, 0.0]);
    /// assert_eq!(statistics.denormalize_state(row), state);
    /// # Ok::<(), dualrate_data::Error>(())
    /// ```
    pub fn normalize_state(&self, state: [f32; 6]) -> [f32; 6] {
        self.state.apply(state_features(state))
    }

    /// Turns two consecutive states into a row of `target_delta`. It takes `next - current`, wraps
    /// the angle, subtracts the mean and divides by the standard deviation.
    pub fn normalize_delta(&self, current: [f32; 6], next: [f32; 6]) -> [f32; 6] {
        self.delta.apply(delta_features(current, next))
    }

    /// Turns a row of `cur_state` back into a state, up to rounding and whole turns of the angle.
    pub fn denormalize_state(&self, row: [f32; 6]) -> [f32; 6] {
        self.state.invert(row)
    }

    /// Turns a row of `target_delta` back into a step, up to rounding and whole turns of the angle.
    pub fn denormalize_delta(&self, row: [f32; 6]) -> [f32; 6] {
        self.delta.invert(row)
    }

    /// Returns the state that follows `current`, given a model's prediction of its `target_delta`.
    pub fn next_state(&self, current: [f32; 6], prediction: [f32; 6]) -> [f32; 6] {
        let step = self.denormalize_delta(prediction);
        array::from_fn(|column| current[column] + step[column])
    }

    /// Returns the state that follows `current`, in float64. Use this for a rollout: from 1024 up,
    /// float32 cannot hold the four decimals that a frame's text shows.
    ///
    /// ```
    /// use dualrate_data::Statistics;
    ///
    /// let statistics = Statistics::new([0.0; 6], [100.0; 6], [0.0; 6], [2.0; 6])?;
    /// let [x, ..] = statistics.next_state_f64([4096.0001, 0.0, 0.0, 0.0, 0.0, 0.0], [0.5; 6]);
    /// assert_eq!(format!("{x:.4}"), "4097.0001");
    /// # Ok::<(), dualrate_data::Error>(())
    /// ```
    pub fn next_state_f64(&self, current: [f64; 6], prediction: [f64; 6]) -> [f64; 6] {
        // The targets were scaled with these numbers as float32.
        let [mean, std] =
            [self.delta.mean, self.delta.std].map(|row| row.map(|x| f64::from(x as f32)));
        array::from_fn(|i| current[i] + (prediction[i] * std[i] + mean[i]))
    }
}

impl Scale {
    fn apply(&self, row: [f32; 6]) -> [f32; 6] {
        array::from_fn(|i| (row[i] - self.mean[i] as f32) / self.std[i] as f32)
    }

    fn invert(&self, row: [f32; 6]) -> [f32; 6] {
        array::from_fn(|i| row[i] * self.std[i] as f32 + self.mean[i] as f32)
    }

    fn validate(&self, name: &str) -> Result<()> {
        for (index, column) in COLUMNS.into_iter().enumerate() {
            let refuse = |part: &str, value: f64, rule: &str| {
                Err(Error::invalid_argument(format_args!(
                    "{name}_{part}[{index}] ({column}) is {}, and must be {rule} as float32",
                    PythonFloat(value)
                )))
            };
            let (mean, std) = (self.mean[index], self.std[index]);
            if !(mean as f32).is_finite() {
                return refuse("mean", mean, "finite");
            }
            if !(std as f32).is_finite() || std as f32 <= 0.0 {
                return refuse("std", std, "finite and positive");
            }
        }
        Ok(())
    }
}

impl Serialize for Statistics {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Document {
            version: u8,
            #[serde(skip_serializing_if = "Option::is_none")]
            count: Option<u64>,
            state_mean: [f64; 6],
            state_std: [f64; 6],
            delta_mean: [f64; 6],
            delta_std: [f64; 6],
        }

        let document = Document {
            version: FORMAT_VERSION,
            count: self.count,
            state_mean: self.state.mean,
            state_std: self.state.std,
            delta_mean: self.delta.mean,
            delta_std: self.delta.std,
        };
        document.serialize(serializer)
    }
}
