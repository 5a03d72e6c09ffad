//! Which scenes a rank sees in an epoch, and in what order.

use std::fmt::{self, Display};
use std::str::FromStr;

use core_tensor::support::{require_positive, words};
use core_tensor::{Error, Result};

use super::source::{Source, generator};

/// Keeps the draws of an epoch's order apart from those of its samples.
const ORDER_STREAM: u64 = 2;
const MAX_THREADS: usize = 4096;

/// What to do when the scenes do not divide evenly among the ranks. It prints and parses as `pad`,
/// `drop` or `uneven`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Tail {
    /// Repeat the order from its start, as torch's `DistributedSampler` does.
    #[default]
    Pad,
    /// Leave out the last few scenes, as that sampler does with `drop_last`.
    Drop,
    /// Give some ranks one scene more, so that each is seen exactly once: for evaluation.
    Uneven,
}

/// The settings of one [`Epoch`](crate::Epoch): its number, its batch size, and this process's
/// share of it.
///
/// ```
/// use dualrate_data::{EpochOptions, Tail};
///
/// # use dualrate_data::{Dataset, Loader, LoaderOptions, Statistics, Tokenizer};
/// # let dataset = Dataset::open("tests/fixtures/cache")?;
/// # let tokenizer = Tokenizer::open("tests/fixtures/tokenizers/qwen.json")?;
/// # let statistics = Statistics::open("tests/fixtures/stats.json")?;
/// # let options = LoaderOptions::new().min_ctx_frames(3);
/// # let loader = Loader::new(dataset, tokenizer, statistics, 0, &options)?;
/// // Two ranks share five scenes.
/// let second = EpochOptions::new().batch_size(4).world_size(2).rank(1).shuffle(false);
/// assert_eq!(loader.plan(&second)?, [[1, 3, 0]]);
/// assert_eq!(loader.plan(&second.tail(Tail::Uneven))?, [[1, 3]]);
/// # Ok::<(), dualrate_data::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct EpochOptions {
    pub(super) epoch: u64,
    pub(super) batch_size: usize,
    rank: usize,
    pub(super) world_size: usize,
    pub(super) shuffle: bool,
    pub(super) tail: Tail,
    pub(super) drop_last: bool,
    pub(super) start_batch: usize,
    threads: Option<usize>,
}

impl EpochOptions {
    /// Creates options for all of epoch 0, shuffled, on a single rank and in batches of one.
    pub fn new() -> Self {
        Self {
            epoch: 0,
            batch_size: 1,
            rank: 0,
            world_size: 1,
            shuffle: true,
            tail: Tail::Pad,
            drop_last: false,
            start_batch: 0,
            threads: None,
        }
    }

    /// Sets the epoch's number. Each epoch has its own order and its own samples. The default is 0.
    #[must_use]
    pub fn epoch(mut self, epoch: u64) -> Self {
        self.epoch = epoch;
        self
    }

    /// Sets the number of samples in one rank's batch. The default is 1.
    #[must_use]
    pub fn batch_size(mut self, samples: usize) -> Self {
        self.batch_size = samples;
        self
    }

    /// Sets this process's rank, counted from 0. The default is 0.
    #[must_use]
    pub fn rank(mut self, rank: usize) -> Self {
        self.rank = rank;
        self
    }

    /// Sets the number of ranks that share the epoch. The default is 1.
    #[must_use]
    pub fn world_size(mut self, ranks: usize) -> Self {
        self.world_size = ranks;
        self
    }

    /// Sets whether the scenes are shuffled, rather than taken in the dataset's order. The default
    /// is `true`.
    #[must_use]
    pub fn shuffle(mut self, shuffle: bool) -> Self {
        self.shuffle = shuffle;
        self
    }

    /// Sets what happens when the scenes do not divide evenly among the ranks. The default is
    /// [`Tail::Pad`].
    #[must_use]
    pub fn tail(mut self, tail: Tail) -> Self {
        self.tail = tail;
        self
    }

    /// Sets whether a last batch that is shorter than the others is left out. The default is
    /// `false`.
    #[must_use]
    pub fn drop_last(mut self, drop: bool) -> Self {
        self.drop_last = drop;
        self
    }

    /// Skips this many batches, without reading their scenes. It may skip all of them. The default
    /// is 0.
    #[must_use]
    pub fn start_batch(mut self, batch: usize) -> Self {
        self.start_batch = batch;
        self
    }

    /// Sets how many threads prepare batches. The default is the size of the current rayon pool.
    #[must_use]
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = Some(threads);
        self
    }

    /// The option that has left out the whole of a rank's `share` of `count` samples. An uneven tail
    /// leaves out nothing, even if it gives some ranks none.
    fn why_no_batches(&self, count: usize, share: usize) -> Option<String> {
        if share > 0 {
            let (share, size) = (words::counted(share, "sample"), self.batch_size);
            return Some(format!(
                "this rank has {share}, and drop_last (--drop-last) leaves out a batch of fewer than {size}"
            ));
        }
        let (count, ranks) = (words::counted(count, "sample"), self.world_size);
        (self.tail == Tail::Drop).then(|| {
            format!(
                "{ranks} ranks share {count}, and --tail drop leaves out what does not go round"
            )
        })
    }

    fn validate(&self) -> Result<()> {
        require_positive("the batch size", self.batch_size)?;
        require_positive("the world size", self.world_size)?;
        require_positive("the number of threads", self.threads.unwrap_or(1))?;
        if self.rank >= self.world_size {
            return Err(Error::invalid_argument(format_args!(
                "rank {} is not below the world size {}",
                self.rank, self.world_size
            )));
        }
        Ok(())
    }
}

impl Default for EpochOptions {
    fn default() -> Self {
        Self::new()
    }
}

/// One rank's share of an epoch.
#[derive(Debug)]
pub(super) struct Plan {
    indices: Vec<usize>,
    why_empty: Option<String>,
    batch_size: usize,
    pub(super) rank: usize,
    pub(super) world_size: usize,
    pub(super) threads: usize,
}

impl Plan {
    pub(super) fn new(source: &Source, options: &EpochOptions) -> Result<Self> {
        options.validate()?;
        let count = source.sample_count();
        let order = if options.shuffle {
            generator([ORDER_STREAM, source.options().seed, options.epoch]).permutation(count)
        } else {
            (0..count).collect()
        };
        let len = match options.tail {
            Tail::Pad => count.next_multiple_of(options.world_size),
            Tail::Drop => count - count % options.world_size,
            Tail::Uneven => count,
        };
        let places = (options.rank..len).step_by(options.world_size);
        let mut indices: Vec<_> = places.map(|place| order[place % count]).collect();
        let share = indices.len();
        if options.drop_last {
            indices.truncate(share - share % options.batch_size);
        }
        let why_empty = indices
            .is_empty()
            .then(|| options.why_no_batches(count, share));
        let threads = options.threads.unwrap_or_else(rayon::current_num_threads);
        Ok(Self {
            indices,
            why_empty: why_empty.flatten(),
            batch_size: options.batch_size,
            rank: options.rank,
            world_size: options.world_size,
            threads: threads.min(MAX_THREADS),
        })
    }

    pub(super) fn require_batches(&self) -> Result<()> {
        match &self.why_empty {
            Some(why) => Err(Error::invalid_argument(why).context("the epoch has no batches")),
            None => Ok(()),
        }
    }

    pub(super) fn batch_count(&self) -> usize {
        self.indices.len().div_ceil(self.batch_size)
    }

    pub(super) fn batch(&self, number: usize) -> Vec<usize> {
        let mut batches = self.indices.chunks(self.batch_size);
        batches.nth(number).unwrap_or_default().to_vec()
    }
}

impl Display for Tail {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Pad => "pad",
            Self::Drop => "drop",
            Self::Uneven => "uneven",
        })
    }
}

impl FromStr for Tail {
    type Err = crate::Error;

    fn from_str(text: &str) -> crate::Result<Self> {
        let mut tails = [Self::Pad, Self::Drop, Self::Uneven].into_iter();
        let found = tails.find(|tail| tail.to_string() == text);
        found.ok_or_else(|| Error::invalid_argument("the tail is pad, drop or uneven").into())
    }
}
