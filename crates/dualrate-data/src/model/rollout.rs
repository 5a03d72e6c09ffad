//! Starts a scene from another's first frames, and lets a model's predictions continue it.

use core_tensor::Error;

use super::{Frame, Scene, States, Statistics};

impl Scene {
    /// Returns a copy with only the first `frames` frames, as the start of a rollout.
    ///
    /// The copy holds its states in float64, so that the frames which are added keep every digit.
    ///
    /// ```
    /// use dualrate_data::Scene;
    ///
    /// let truth = Scene::open("tests/fixtures/scene.jsonl")?;
    /// let rollout = truth.prefix(1)?;
    /// assert_eq!((rollout.frame_count(), rollout.states(0)?), (1, truth.states(0)?));
    /// # Ok::<(), dualrate_data::Error>(())
    /// ```
    ///
    /// # Errors
    /// The scene has fewer frames.
    pub fn prefix(&self, frames: usize) -> crate::Result<Self> {
        if frames > self.frame_count {
            let count = self.frame_count;
            let message = format!("a prefix of {frames} frames is longer than the scene's {count}");
            return Err(Error::invalid_argument(message).into());
        }
        let states = self.states.wide(0..frames * self.object_count());
        Ok(Self {
            header_text: self.header_text.clone(),
            header_record: self.header_record.clone(),
            ids: self.ids.clone(),
            static_features: self.static_features.clone(),
            frame_count: frames,
            states: States::F64(states.as_flattened().to_vec()),
            ..*self
        })
    }

    /// Appends the frame that follows from a model's prediction. `prediction` has a row of
    /// `target_delta` for each object. Each row is denormalised, and added to the object's newest
    /// state in float64.
    ///
    /// ```
    /// use dualrate_data::{ProblemKind, Scene, Statistics};
    ///
    /// let statistics = Statistics::new([0.0; 6], [100.0; 6], [0.0; 6], [2.0; 6])?;
    /// let mut rollout = Scene::open("tests/fixtures/scene.jsonl")?.prefix(1)?;
    /// rollout.push_prediction(&statistics, &[[0.5; 6]; 2])?;
    /// assert_eq!(rollout.states(1)?[0][0], rollout.states(0)?[0][0] + 1.0);
    ///
    /// let diverged = rollout.push_prediction(&statistics, &[[f32::NAN; 6]; 2]);
    /// assert_eq!(diverged.unwrap_err().problem(), Some(ProblemKind::NonFinite));
    /// # Ok::<(), dualrate_data::Error>(())
    /// ```
    ///
    /// # Errors
    /// The scene has no frame to go on from, there is not one row for each object, or the new frame
    /// is [not finite](crate::ProblemKind::NonFinite). The scene is then unchanged.
    pub fn push_prediction(
        &mut self,
        statistics: &Statistics,
        prediction: &[[f32; 6]],
    ) -> crate::Result<()> {
        let newest = self.newest_frame()?;
        if prediction.len() != self.object_count() {
            let (rows, count) = (prediction.len(), self.object_count());
            let message = format!("the prediction has {rows} rows, and the scene {count} objects");
            return Err(Error::invalid_argument(message).into());
        }
        let step = |(&state, row): (&[f64; 6], &[f32; 6])| {
            statistics.next_state_f64(state, row.map(f64::from))
        };
        let states: Vec<_> = self
            .frame(newest)
            .states
            .iter()
            .zip(prediction)
            .map(step)
            .collect();
        let frame = Frame {
            number: self.frame_count + 1,
            ids: &self.ids,
            states: states.as_slice().into(),
        };
        frame.require_finite()?;
        self.push_frame(&states)
    }

    pub(crate) fn newest_frame(&self) -> core_tensor::Result<usize> {
        let newest = self.frame_count.checked_sub(1);
        newest.ok_or_else(|| Error::invalid_argument("the scene has no frames"))
    }
}
