//! The iterator over an epoch's batches.

use std::iter::FusedIterator;
use std::sync::Arc;

use core_tensor::{Error, Result};

use super::plan::Plan;
use super::prefetch::{Job, Prefetcher};
use super::source::Source;
use crate::{Batch, ResumePoint};

/// An iterator over one rank's batches of an epoch, in order. It prepares them ahead on threads of
/// its own.
///
/// The threads start at the first call of `next`. Each holds at most three batches, and opens only
/// their scenes. Dropping the iterator stops the threads and waits for them. If the system refuses
/// to start some threads, the others do the work; if it refuses all, `next` does.
///
/// The iterator ends after an error, and its [`resume_point`](Self::resume_point) is then the batch
/// that failed.
///
/// ```
/// use dualrate_data::EpochOptions;
///
/// # use dualrate_data::{Dataset, Loader, LoaderOptions, Statistics, Tokenizer};
/// # let dataset = Dataset::open("tests/fixtures/cache")?;
/// # let tokenizer = Tokenizer::open("tests/fixtures/tokenizers/qwen.json")?;
/// # let statistics = Statistics::open("tests/fixtures/stats.json")?;
/// # let options = LoaderOptions::new().min_ctx_frames(3);
/// # let loader = Loader::new(dataset, tokenizer, statistics, 0, &options)?;
/// let mut epoch = loader.epoch(&EpochOptions::new().batch_size(2))?;
/// assert_eq!(epoch.batch_count(), 3);
/// let first = epoch.next().unwrap()?;
/// assert_eq!((first.samples().len(), epoch.resume_point().next_batch()), (2, 1));
/// # Ok::<(), dualrate_data::Error>(())
/// ```
#[derive(Debug)]
pub struct Epoch {
    job: Arc<Job>,
    point: ResumePoint,
    prefetcher: Option<Prefetcher>,
    has_failed: bool,
}

impl Epoch {
    pub(super) fn new(source: Arc<Source>, plan: Plan, start: ResumePoint) -> Result<Self> {
        plan.require_batches()?;
        let (first, count) = (start.next_batch(), plan.batch_count());
        if first > count {
            return Err(Error::invalid_argument(format_args!(
                "the start batch {first} is out of range: this rank has {count} batches"
            )));
        }
        let job = Job {
            source,
            plan,
            epoch: start.epoch(),
        };
        Ok(Self {
            job: Arc::new(job),
            point: start,
            prefetcher: None,
            has_failed: false,
        })
    }

    /// Returns the number of this rank's batches in the whole epoch, skipped ones included.
    pub fn batch_count(&self) -> usize {
        self.job.plan.batch_count()
    }

    /// Returns the place after the last batch that `next` returned, however far the threads have
    /// run ahead.
    pub fn resume_point(&self) -> ResumePoint {
        self.point.clone()
    }

    /// The rank and the world size.
    pub(crate) fn placement(&self) -> (usize, usize) {
        (self.job.plan.rank, self.job.plan.world_size)
    }

    fn remaining(&self) -> usize {
        if self.has_failed {
            return 0;
        }
        self.batch_count() - self.point.next_batch()
    }

    fn receive(&mut self) -> Result<Batch> {
        let number = self.point.next_batch();
        let mut prefetcher = match self.prefetcher.take() {
            Some(running) => running,
            None => Prefetcher::start(&self.job, number..self.batch_count()),
        };
        let mut batch = prefetcher.receive()?;
        self.prefetcher = Some(prefetcher);
        self.point = self.point.at_batch(number + 1);
        batch.resume_point = Some(self.resume_point());
        batch.batch_count = Some(self.batch_count());
        Ok(batch)
    }
}

impl Iterator for Epoch {
    type Item = crate::Result<Batch>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.remaining() == 0 {
            return None;
        }
        let batch = self.receive();
        self.has_failed = batch.is_err();
        Some(batch.map_err(Into::into))
    }

    /// Any batch may be an error, which is then the last item.
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.remaining().min(1), Some(self.remaining()))
    }
}

impl FusedIterator for Epoch {}
