//! The entry point for batches and epochs.

use std::sync::Arc;

use core_tensor::support::try_map;

use super::plan::Plan;
use super::resume::Fingerprint;
use super::source::Source;
use crate::{
    Batch, Collator, Dataset, Epoch, EpochOptions, LoaderOptions, ResumePoint, Statistics,
    Tokenizer,
};

/// Turns a dataset into batches. It is cheap to clone, and can be shared among threads.
///
/// A sample depends only on the seed, the epoch and the scene's index: never on threads, ranks or
/// what was loaded before.
///
/// ```
/// use dualrate_data::{Dataset, EpochOptions, Loader, LoaderOptions, Statistics, Tokenizer};
///
/// let dataset = Dataset::open("tests/fixtures/cache")?;
/// let tokenizer = Tokenizer::open("tests/fixtures/tokenizers/qwen.json")?;
/// let statistics = Statistics::open("tests/fixtures/stats.json")?;
/// let options = LoaderOptions::new().min_ctx_frames(3).samples_per_scene(4);
/// let loader = Loader::new(dataset, tokenizer, statistics, 0, &options)?;
///
/// let epoch = loader.epoch(&EpochOptions::new().batch_size(8))?;
/// assert_eq!(epoch.batch_count(), 3);
/// for batch in epoch {
///     println!("{}", batch?.input_ids().shape());
/// }
/// # Ok::<(), dualrate_data::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Loader(pub(super) Arc<Source>);

impl Loader {
    /// A loader that pads contexts with `pad_id`. It opens no scene.
    ///
    /// # Errors
    /// An option is 0 that must be positive, or the tokenizer has no such id.
    pub fn new(
        dataset: Dataset,
        tokenizer: Tokenizer,
        statistics: Statistics,
        pad_id: u32,
        options: &LoaderOptions,
    ) -> crate::Result<Self> {
        let collator = Collator::new(tokenizer, statistics, pad_id, options)?;
        Ok(Self(Arc::new(Source {
            dataset,
            collator,
            warnings: options.warnings(),
        })))
    }

    /// A sentence for each setting that may not do what is meant, such as padding that can make a row
    /// longer than the token budget.
    pub fn warnings(&self) -> &[String] {
        &self.0.warnings
    }

    /// The scenes that samples are drawn from.
    pub fn dataset(&self) -> &Dataset {
        &self.0.dataset
    }

    /// The tokenizer.
    pub fn tokenizer(&self) -> &Tokenizer {
        &self.0.collator.tokenizer
    }

    /// The normaliser.
    pub fn statistics(&self) -> &Statistics {
        &self.0.collator.statistics
    }

    /// The batch of the scenes at `indices` in an epoch, built on the caller's rayon pool.
    ///
    /// # Errors
    /// There are no indices or one is out of range, or a scene cannot be read or has a
    /// [`ProblemKind`](crate::ProblemKind).
    pub fn batch(&self, epoch: u64, indices: &[usize]) -> crate::Result<Batch> {
        let samples = try_map(indices, |&index| self.0.sample(epoch, index))?;
        Ok(self.0.collator.collate(samples)?)
    }

    /// The scene indices of each of one rank's batches in an epoch, from its first batch.
    ///
    /// # Errors
    /// The batch size or world size is 0, or the rank is not below the world size.
    pub fn plan(&self, options: &EpochOptions) -> crate::Result<Vec<Vec<usize>>> {
        let plan = Plan::new(&self.0, options)?;
        Ok((0..plan.batch_count()).map(|k| plan.batch(k)).collect())
    }

    /// One rank's batches of an epoch, in order.
    ///
    /// # Errors
    /// [`plan`](Self::plan) would refuse the options, the first batch lies beyond the epoch's end,
    /// or [`drop_last`](EpochOptions::drop_last) or [`Tail::Drop`](crate::Tail::Drop) leaves this rank
    /// no batch.
    pub fn epoch(&self, options: &EpochOptions) -> crate::Result<Epoch> {
        let plan = Plan::new(&self.0, options)?;
        let fingerprint = Fingerprint::new(&self.0, options);
        let start = ResumePoint::new(options.epoch, options.start_batch, fingerprint);
        Ok(Epoch::new(Arc::clone(&self.0), plan, start)?)
    }

    /// The rest of the epoch in which `point` was taken. No earlier scene is read.
    ///
    /// The point gives the epoch and the first batch, and `options` all else. Rank, world size
    /// and batch size may change, as long as world size × batch size does not.
    ///
    /// # Errors
    /// [`epoch`](Self::epoch) would refuse the options, or the point was taken with other scene names, settings,
    /// tokenizer or statistics.
    pub fn resume(&self, point: &ResumePoint, options: &EpochOptions) -> crate::Result<Epoch> {
        let plan = Plan::new(&self.0, &options.clone().epoch(point.epoch()))?;
        let fingerprint = Fingerprint::new(&self.0, options);
        point.require_taken_with(&fingerprint, self.tokenizer().checksums())?;
        // Another rank, or another world size, may have had one more batch at the very end.
        let is_past_short_end = point.next_batch() == plan.batch_count() + 1;
        let next_batch = point.next_batch() - usize::from(is_past_short_end);
        let start = ResumePoint::new(point.epoch(), next_batch, fingerprint);
        Ok(Epoch::new(Arc::clone(&self.0), plan, start)?)
    }
}
