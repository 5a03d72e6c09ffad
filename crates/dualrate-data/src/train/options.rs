//! The settings that decide what a sample and a batch hold.

use core_tensor::support::require_positive;
use core_tensor::{Error, Result};

use crate::{ContextOptions, limits};

/// The settings of a [`Loader`](crate::Loader), which decide how it draws samples and pads batches.
///
/// ```
/// use dualrate_data::{Loader, LoaderOptions};
///
/// # use dualrate_data::{Dataset, Statistics, Tokenizer};
/// # let dataset = Dataset::open("tests/fixtures/cache")?;
/// # let tokenizer = Tokenizer::open("tests/fixtures/tokenizers/qwen.json")?;
/// # let statistics = Statistics::open("tests/fixtures/stats.json")?;
/// let options = LoaderOptions::new().max_ctx_tokens(1024).pad_to_multiple_of(64).position_ids(true);
/// let batch = Loader::new(dataset, tokenizer, statistics, 0, &options)?.batch(0, &[3, 4])?;
/// let length = batch.position_ids().unwrap().shape()[1];
/// assert!(length <= 1024 && length % 64 == 0);
/// # Ok::<(), dualrate_data::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct LoaderOptions {
    pub(super) min_ctx_frames: usize,
    pub(super) tick_k: usize,
    pub(super) context: ContextOptions,
    pub(super) seed: u64,
    pub(super) deterministic: bool,
    pub(super) position_ids: bool,
    pub(super) pad_to_multiple_of: usize,
    pub(super) pad_right: bool,
    pub(super) samples_per_scene: usize,
    pub(super) tick_targets: bool,
    pub(super) annotate: bool,
}

impl LoaderOptions {
    /// The frames between two runs of the language model, unless another number is set.
    #[doc(hidden)]
    pub const DEFAULT_TICK_K: usize = 5;

    /// Creates options that give the Python script's seven tensors, with one sample from each scene
    /// and the seed 0.
    pub fn new() -> Self {
        Self {
            min_ctx_frames: ContextOptions::DEFAULT_MIN_CTX_FRAMES,
            tick_k: Self::DEFAULT_TICK_K,
            context: ContextOptions::new(),
            seed: 0,
            deterministic: false,
            position_ids: false,
            pad_to_multiple_of: 1,
            pad_right: false,
            samples_per_scene: 1,
            tick_targets: false,
            annotate: false,
        }
    }

    /// Sets the least number of frames that lie before a sample's current frame. The default is 4.
    #[must_use]
    pub fn min_ctx_frames(mut self, frames: usize) -> Self {
        self.min_ctx_frames = frames;
        self
    }

    /// Sets the number of frames from one run of the language model to the next. A context is then
    /// between 0 and `frames - 1` frames old. The default is 5.
    #[must_use]
    pub fn tick_k(mut self, frames: usize) -> Self {
        self.tick_k = frames;
        self
    }

    /// Sets the token budget, which is the greatest number of tokens in a context. The default is
    /// 4096.
    #[must_use]
    pub fn max_ctx_tokens(mut self, tokens: usize) -> Self {
        self.context = self.context.max_ctx_tokens(tokens);
        self
    }

    /// Sets whether a context may have no frames because the newest does not fit, as in the Python
    /// script. By default that is an error. If you allow it,
    /// [`Batch::empty_contexts`](crate::Batch::empty_contexts) counts such contexts.
    #[must_use]
    pub fn allow_empty_context(mut self, allow: bool) -> Self {
        self.context = self.context.allow_empty_context(allow);
        self
    }

    /// Sets the seed that decides the order of each epoch and the frames of every sample. The
    /// default is 0.
    #[must_use]
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Sets whether a scene's sample is drawn from the seed plus the scene's index, as in the
    /// Python script's test mode. The default is `false`.
    ///
    /// A scene then gives the same sample in every epoch, so use this only for validation, or to
    /// compare with the script.
    #[must_use]
    pub fn deterministic(mut self, deterministic: bool) -> Self {
        self.deterministic = deterministic;
        self
    }

    /// Sets whether batches have the tensor `position_ids`, which a model needs when padding is on
    /// the left. The default is `false`.
    #[must_use]
    pub fn position_ids(mut self, wanted: bool) -> Self {
        self.position_ids = wanted;
        self
    }

    /// Pads the rows of token ids until their length is a multiple of this. The default is 1.
    #[must_use]
    pub fn pad_to_multiple_of(mut self, multiple: usize) -> Self {
        self.pad_to_multiple_of = multiple;
        self
    }

    /// Sets whether the rows of token ids are padded on the right, for attention kernels that give
    /// NaN for padding on the left. The default is `false`.
    ///
    /// A context's last token is then at the index [`tokens`](crate::SampleInfo::tokens) − 1 of its
    /// row.
    #[must_use]
    pub fn pad_right(mut self, pad_right: bool) -> Self {
        self.pad_right = pad_right;
        self
    }

    /// Sets how many samples an epoch draws from each scene. The default is 1, and more give a
    /// steadier validation loss.
    ///
    /// With K of them, the indices of [`Loader::plan`](crate::Loader::plan) and
    /// [`Loader::batch`](crate::Loader::batch) count samples: index i is draw i mod K from scene
    /// i / K. Draw 0 is the sample that the default gives.
    #[must_use]
    pub fn samples_per_scene(mut self, samples: usize) -> Self {
        self.samples_per_scene = samples;
        self
    }

    /// Sets whether batches have the states and targets of all the [`tick_k`](Self::tick_k) frames
    /// that a context serves, so that these can share one pass of the language model.
    /// [`Batch::tensors`](crate::Batch::tensors) describes them. The default is `false`.
    #[must_use]
    pub fn tick_targets(mut self, wanted: bool) -> Self {
        self.tick_targets = wanted;
        self
    }

    /// Sets whether the metadata of a saved or streamed batch also has the epoch's `batch_count`
    /// and each sample's `scenario_type`. The default is `false`.
    #[must_use]
    pub fn annotate(mut self, wanted: bool) -> Self {
        self.annotate = wanted;
        self
    }

    pub(super) fn warnings(&self) -> Vec<String> {
        let (budget, multiple) = (self.context.max_ctx_tokens, self.pad_to_multiple_of);
        match budget.checked_next_multiple_of(multiple) {
            Some(longest) if longest > budget => vec![format!(
                "the budget of {budget} tokens is no multiple of {multiple}, so padding can make \
                 a row {longest} ids long"
            )],
            _ => Vec::new(),
        }
    }

    pub(super) fn validate(&self) -> Result<()> {
        require_positive("samples_per_scene", self.samples_per_scene)?;
        limits::SCENE_SAMPLES.check(self.samples_per_scene)?;
        require_positive("min_ctx_frames", self.min_ctx_frames)?;
        require_positive("tick_k", self.tick_k)?;
        require_positive("pad_to_multiple_of", self.pad_to_multiple_of)?;
        if i64::try_from(self.tick_k).is_err() {
            return Err(Error::invalid_argument("tick_k must be below 2^63"));
        }
        Ok(())
    }
}

impl Default for LoaderOptions {
    fn default() -> Self {
        Self::new()
    }
}
