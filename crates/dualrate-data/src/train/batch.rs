//! The tensors of one training step.

use core_tensor::Tensor;

use crate::{ResumePoint, SampleInfo};

const TICK_NAMES: [&str; 3] = ["tick_state", "tick_delta", "tick_mask"];

/// B samples, padded to the longest context (L ids) and the fullest scene (N objects).
///
/// Its tensors are row-major and cheap to clone.
#[derive(Clone, Debug)]
pub struct Batch {
    pub(super) input_ids: Tensor,
    pub(super) attention_mask: Tensor,
    pub(super) cur_state: Tensor,
    pub(super) target_delta: Tensor,
    pub(super) static_features: Tensor,
    pub(super) obj_mask: Tensor,
    pub(super) gravity_dt: Tensor,
    pub(super) position_ids: Option<Tensor>,
    /// In the order of [`TICK_NAMES`].
    pub(super) tick: Option<[Tensor; 3]>,
    pub(super) samples: Vec<SampleInfo>,
    pub(super) resume_point: Option<ResumePoint>,
    pub(crate) batch_count: Option<usize>,
    pub(crate) is_annotated: bool,
}

impl Batch {
    /// The contexts, padded with the pad id, by default on the left: int64, B × L.
    pub fn input_ids(&self) -> &Tensor {
        &self.input_ids
    }

    /// 1 for a context's ids and 0 for padding: int64, B × L.
    pub fn attention_mask(&self) -> &Tensor {
        &self.attention_mask
    }

    /// The normalised states at frame t, padded with zeros: float32, B × N × 6.
    pub fn cur_state(&self) -> &Tensor {
        &self.cur_state
    }

    /// The normalised steps from frame t to the next, padded with zeros: float32, B × N × 6.
    pub fn target_delta(&self) -> &Tensor {
        &self.target_delta
    }

    /// The tensor `static`: each object's fixed features, padded with zeros: float32, B × N × F.
    pub fn static_features(&self) -> &Tensor {
        &self.static_features
    }

    /// True for an object and false for padding: bool, B × N.
    pub fn obj_mask(&self) -> &Tensor {
        &self.obj_mask
    }

    /// Each scene's [`gravity_dt`](crate::Scene::gravity_dt): float32, B × 3.
    pub fn gravity_dt(&self) -> &Tensor {
        &self.gravity_dt
    }

    /// Each id's place in its own context, and 0 for padding: int64, B × L. It is there if the
    /// [options](crate::LoaderOptions::position_ids) ask for it.
    pub fn position_ids(&self) -> Option<&Tensor> {
        self.position_ids.as_ref()
    }

    /// All the tensors, under the Python script's names and in its order.
    ///
    /// Then come those that the options ask for. [`tick_targets`](crate::LoaderOptions::tick_targets)
    /// adds three, for the K = `tick_k` frames from each context's newest on: `tick_state` and
    /// `tick_delta` (float32, B × K × N × 6) are their `cur_state` and `target_delta`, and `tick_mask`
    /// (bool, B × K) is false where the scene has ended.
    pub fn tensors(&self) -> impl Iterator<Item = (&'static str, &Tensor)> {
        let optional = self.position_ids().map(|ids| ("position_ids", ids));
        let tick = TICK_NAMES.into_iter().zip(self.tick.iter().flatten());
        self.standard_tensors()
            .into_iter()
            .chain(optional)
            .chain(tick)
    }

    pub(super) fn standard_tensors(&self) -> [(&'static str, &Tensor); 7] {
        [
            ("input_ids", &self.input_ids),
            ("attention_mask", &self.attention_mask),
            ("cur_state", &self.cur_state),
            ("target_delta", &self.target_delta),
            ("static", &self.static_features),
            ("obj_mask", &self.obj_mask),
            ("gravity_dt", &self.gravity_dt),
        ]
    }

    /// Where each row came from.
    pub fn samples(&self) -> &[SampleInfo] {
        &self.samples
    }

    /// How many of the contexts have no frames, which the options must have allowed.
    pub fn empty_contexts(&self) -> usize {
        self.samples.iter().filter(|s| s.frames() == 0).count()
    }

    /// The place just after this batch, if it came from an [`Epoch`](crate::Epoch).
    pub fn resume_point(&self) -> Option<&ResumePoint> {
        self.resume_point.as_ref()
    }
}
