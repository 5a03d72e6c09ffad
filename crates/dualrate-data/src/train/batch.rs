//! The tensors of one training step.

use core_tensor::Tensor;

use crate::{ResumePoint, SampleInfo};

const TICK_NAMES: [&str; 3] = ["tick_state", "tick_delta", "tick_mask"];

/// The tensors of one training step: B samples, padded to the longest context (L tokens) and to the
/// scene with the most objects (N).
///
/// The tensors are row-major and cheap to clone.
///
/// ```
/// # use dualrate_data::{Dataset, Loader, LoaderOptions, Statistics, Tokenizer};
/// # let dataset = Dataset::open("tests/fixtures/cache")?;
/// # let tokenizer = Tokenizer::open("tests/fixtures/tokenizers/qwen.json")?;
/// # let statistics = Statistics::open("tests/fixtures/stats.json")?;
/// # let options = LoaderOptions::new().min_ctx_frames(3);
/// # let loader = Loader::new(dataset, tokenizer, statistics, 0, &options)?;
/// let batch = loader.batch(0, &[0, 1])?; // scenes with 3 objects and with 1
/// assert_eq!(batch.cur_state().shape(), [2, 3, 6]);
/// assert_eq!(*batch.obj_mask().values::<bool>()?, [true, true, true, true, false, false]);
///
/// let longest = batch.samples()[0].tokens();
/// assert_eq!(batch.input_ids().shape(), [2, longest]);
/// # Ok::<(), dualrate_data::Error>(())
/// ```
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
    /// Returns the contexts, padded with the pad id, by default on the left: int64, B × L.
    pub fn input_ids(&self) -> &Tensor {
        &self.input_ids
    }

    /// Returns a mask that is 1 for a context's tokens and 0 for padding: int64, B × L.
    pub fn attention_mask(&self) -> &Tensor {
        &self.attention_mask
    }

    /// Returns the normalised states at frame t, padded with zeros: float32, B × N × 6.
    pub fn cur_state(&self) -> &Tensor {
        &self.cur_state
    }

    /// Returns the normalised steps from frame t to the next, padded with zeros:
    /// float32, B × N × 6.
    pub fn target_delta(&self) -> &Tensor {
        &self.target_delta
    }

    /// Returns the tensor `static`: each object's fixed features, padded with zeros:
    /// float32, B × N × F.
    pub fn static_features(&self) -> &Tensor {
        &self.static_features
    }

    /// Returns a mask that is true for an object and false for padding: bool, B × N.
    pub fn obj_mask(&self) -> &Tensor {
        &self.obj_mask
    }

    /// Returns each scene's [`gravity_dt`](crate::Scene::gravity_dt): float32, B × 3.
    pub fn gravity_dt(&self) -> &Tensor {
        &self.gravity_dt
    }

    /// Returns each token's position in its own context, and 0 for padding: int64, B × L. It is
    /// `None` unless the [options](crate::LoaderOptions::position_ids) ask for it.
    pub fn position_ids(&self) -> Option<&Tensor> {
        self.position_ids.as_ref()
    }

    /// Returns every tensor with its name. The Python script's seven come first, in its order, and
    /// then those that the options ask for.
    ///
    /// [`tick_targets`](crate::LoaderOptions::tick_targets) adds three, for the K = `tick_k` frames
    /// that begin with each context's newest. `tick_state` and `tick_delta` (float32, B × K × N ×
    /// 6) are the `cur_state` and `target_delta` of those frames. `tick_mask` (bool, B × K) is
    /// false where the scene has ended.
    ///
    /// ```
    /// use dualrate_data::{Loader, LoaderOptions};
    ///
    /// # use dualrate_data::{Dataset, Statistics, Tokenizer};
    /// # let dataset = Dataset::open("tests/fixtures/cache")?;
    /// # let tokenizer = Tokenizer::open("tests/fixtures/tokenizers/qwen.json")?;
    /// # let statistics = Statistics::open("tests/fixtures/stats.json")?;
    /// let options = LoaderOptions::new().tick_k(4).tick_targets(true);
    /// let batch = Loader::new(dataset, tokenizer, statistics, 0, &options)?.batch(0, &[0])?;
    /// assert_eq!(batch.tensors().count(), 7 + 3);
    /// assert_eq!(batch.tensor("tick_delta").unwrap().shape(), [1, 4, 3, 6]);
    /// assert!(batch.tensor("position_ids").is_none());
    /// # Ok::<(), dualrate_data::Error>(())
    /// ```
    pub fn tensors(&self) -> impl Iterator<Item = (&'static str, &Tensor)> {
        let optional = self.position_ids().map(|ids| ("position_ids", ids));
        let tick = TICK_NAMES.into_iter().zip(self.tick.iter().flatten());
        self.standard_tensors()
            .into_iter()
            .chain(optional)
            .chain(tick)
    }

    /// Returns the tensor of that name, if it is among the batch's [`tensors`](Self::tensors).
    pub fn tensor(&self, name: &str) -> Option<&Tensor> {
        let found = self.tensors().find(|&(own, _)| own == name);
        found.map(|(_, tensor)| tensor)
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

    /// Returns the scene and the frames that each row came from.
    pub fn samples(&self) -> &[SampleInfo] {
        &self.samples
    }

    /// Returns how many of the contexts have no frames. That is 0 unless the
    /// [options](crate::LoaderOptions::allow_empty_context) allow them.
    pub fn empty_contexts(&self) -> usize {
        self.samples.iter().filter(|s| s.frames() == 0).count()
    }

    /// Returns the place just after this batch, if it came from an [`Epoch`](crate::Epoch).
    pub fn resume_point(&self) -> Option<&ResumePoint> {
        self.resume_point.as_ref()
    }
}
