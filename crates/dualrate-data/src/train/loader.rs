//! The entry point for batches and epochs.

use std::sync::Arc;

use core_tensor::Error;
use core_tensor::support::try_map;

use super::plan::Plan;
use super::resume::Fingerprint;
use super::source::Source;
use crate::{
    Batch, Dataset, Epoch, EpochOptions, LoaderOptions, ResumePoint, Statistics, Tokenizer,
};

/// Turns a dataset into batches. It is cheap to clone, and can be shared among threads.
///
/// A sample depends only on the seed, the epoch and the scene's index: never on threads, ranks or
/// what was loaded before.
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
        options.validate()?;
        if !tokenizer.has_id(pad_id) {
            let message = format!("the pad id {pad_id} is not an id of the tokenizer");
            return Err(Error::invalid_argument(message).into());
        }
        Ok(Self(Arc::new(Source {
            dataset,
            tokenizer,
            statistics,
            pad_id,
            options: options.clone(),
        })))
    }

    /// The scenes that samples are drawn from.
    pub fn dataset(&self) -> &Dataset {
        &self.0.dataset
    }

    /// The tokenizer.
    pub fn tokenizer(&self) -> &Tokenizer {
        &self.0.tokenizer
    }

    /// The normaliser.
    pub fn statistics(&self) -> &Statistics {
        &self.0.statistics
    }

    /// The batch of the scenes at `indices` in an epoch, built on the caller's rayon pool.
    ///
    /// # Errors
    /// There are no indices or one is out of range, or a scene cannot be read or has a
    /// [`ProblemKind`](crate::ProblemKind).
    pub fn batch(&self, epoch: u64, indices: &[usize]) -> crate::Result<Batch> {
        let samples = try_map(indices, |&index| self.0.sample(epoch, index))?;
        Ok(self.0.collate(samples)?)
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
    /// [`plan`](Self::plan) would refuse the options, or the first batch lies beyond the epoch's end.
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
    /// [`plan`](Self::plan) would refuse the options, or the point was taken with other scene names, settings,
    /// tokenizer or statistics.
    pub fn resume(&self, point: &ResumePoint, options: &EpochOptions) -> crate::Result<Epoch> {
        let plan = Plan::new(&self.0, &options.clone().epoch(point.epoch()))?;
        let fingerprint = Fingerprint::new(&self.0, options);
        point.require_taken_with(&fingerprint)?;
        // Another rank, or another world size, may have had one more batch at the very end.
        let is_past_short_end = point.next_batch() == plan.batch_count() + 1;
        let next_batch = point.next_batch() - usize::from(is_past_short_end);
        let start = point.at_batch(next_batch);
        Ok(Epoch::new(Arc::clone(&self.0), plan, start)?)
    }
}
