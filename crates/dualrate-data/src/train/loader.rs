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
/// let options = LoaderOptions::new().min_ctx_frames(3);
/// let loader = Loader::new(dataset, tokenizer, statistics, 0, &options)?;
///
/// for batch in loader.epoch(&EpochOptions::new().batch_size(2))? {
///     let batch = batch?;
///     assert_eq!(batch.cur_state().shape(), batch.target_delta().shape());
/// }
/// # Ok::<(), dualrate_data::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Loader(pub(super) Arc<Source>);

impl Loader {
    /// Creates a loader that pads contexts with `pad_id`, as the example of [`Loader`] shows. It
    /// reads no scene yet.
    ///
    /// # Errors
    /// An option that must be positive is 0, or `pad_id` is not an id of the tokenizer.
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

    /// Returns a sentence for each setting that may not do what is meant, such as padding that can
    /// make a row longer than the token budget.
    pub fn warnings(&self) -> &[String] {
        &self.0.warnings
    }

    /// Returns the scenes that samples are drawn from.
    pub fn dataset(&self) -> &Dataset {
        &self.0.dataset
    }

    /// Returns the tokenizer.
    pub fn tokenizer(&self) -> &Tokenizer {
        &self.0.collator.tokenizer
    }

    /// Returns the statistics that normalise the batches.
    pub fn statistics(&self) -> &Statistics {
        &self.0.collator.statistics
    }

    /// Returns the collator that makes this loader's batches. Use it for rollouts, so that they have
    /// the tokenizer, statistics, pad id and options of training.
    ///
    /// ```
    /// use dualrate_data::Moment;
    ///
    /// # use dualrate_data::{Dataset, Loader, LoaderOptions, Statistics, Tokenizer};
    /// # let dataset = Dataset::open("tests/fixtures/cache")?;
    /// # let tokenizer = Tokenizer::open("tests/fixtures/tokenizers/qwen.json")?;
    /// # let statistics = Statistics::open("tests/fixtures/stats.json")?;
    /// # let loader = Loader::new(dataset, tokenizer, statistics, 0, &LoaderOptions::new())?;
    /// let drawn = loader.batch(0, &[0])?;
    /// let (scene, sample) = (loader.dataset().scene(0)?, &drawn.samples()[0]);
    /// let moment = Moment::new(&scene).frame(sample.t()).staleness(sample.staleness());
    /// let chosen = loader.collator().batch(&[moment])?;
    /// assert!(chosen.input_ids().is_identical(drawn.input_ids()));
    /// # Ok::<(), dualrate_data::Error>(())
    /// ```
    pub fn collator(&self) -> &Collator {
        &self.0.collator
    }

    /// Builds one batch from the scenes at `indices`, with the samples that they have in that
    /// epoch. The work runs on the current rayon pool.
    ///
    /// ```
    /// # use dualrate_data::{Dataset, Loader, LoaderOptions, Statistics, Tokenizer};
    /// # let dataset = Dataset::open("tests/fixtures/cache")?;
    /// # let tokenizer = Tokenizer::open("tests/fixtures/tokenizers/qwen.json")?;
    /// # let statistics = Statistics::open("tests/fixtures/stats.json")?;
    /// # let options = LoaderOptions::new().min_ctx_frames(3);
    /// # let loader = Loader::new(dataset, tokenizer, statistics, 0, &options)?;
    /// let batch = loader.batch(0, &[4, 0])?;
    /// assert!(batch.samples().iter().map(|sample| sample.file()).eq(["c.npz", "Z.npz"]));
    /// # Ok::<(), dualrate_data::Error>(())
    /// ```
    ///
    /// # Errors
    /// There are no indices, an index is out of range, or a scene cannot be read or has a
    /// [problem](crate::ProblemKind).
    pub fn batch(&self, epoch: u64, indices: &[usize]) -> crate::Result<Batch> {
        let samples = try_map(indices, |&index| self.0.sample(epoch, index))?;
        Ok(self.0.collator.collate(samples)?)
    }

    /// Returns the scene indices of each batch that one rank has in an epoch, without reading a
    /// scene. It lists them all, whatever the [`start_batch`](EpochOptions::start_batch).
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
    /// let plan = loader.plan(&EpochOptions::new().batch_size(2).shuffle(false))?;
    /// assert_eq!(plan, [vec![0, 1], vec![2, 3], vec![4]]);
    /// # Ok::<(), dualrate_data::Error>(())
    /// ```
    ///
    /// # Errors
    /// The batch size, the world size or the number of threads is 0, or the rank is not below the
    /// world size.
    pub fn plan(&self, options: &EpochOptions) -> crate::Result<Vec<Vec<usize>>> {
        let plan = Plan::new(&self.0, options)?;
        Ok((0..plan.batch_count()).map(|k| plan.batch(k)).collect())
    }

    /// Returns an iterator over one rank's batches of an epoch, in order.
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
    /// for number in 0..2 {
    ///     let mut samples = 0;
    ///     for batch in loader.epoch(&EpochOptions::new().epoch(number).batch_size(2))? {
    ///         samples += batch?.samples().len();
    ///     }
    ///     assert_eq!(samples, loader.dataset().len());
    /// }
    /// # Ok::<(), dualrate_data::Error>(())
    /// ```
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

    /// Returns an iterator over the rest of the epoch in which `point` was taken. No scene of an
    /// earlier batch is read.
    ///
    /// The point gives the epoch and the first batch, and `options` all else. Rank, world size
    /// and batch size may change, as long as world size × batch size does not.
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
    /// let plan = EpochOptions::new().epoch(3).batch_size(2);
    /// let mut epoch = loader.epoch(&plan)?;
    /// epoch.next().transpose()?;
    ///
    /// let mut resumed = loader.resume(&epoch.resume_point(), &plan)?;
    /// assert_eq!(resumed.next().unwrap()?.samples(), epoch.next().unwrap()?.samples());
    /// # Ok::<(), dualrate_data::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`epoch`](Self::epoch) would refuse the options, or the scene names, the settings, the
    /// tokenizer or the statistics have changed since the point was taken.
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
