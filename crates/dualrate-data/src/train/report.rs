//! Totals and a checksum of the batches that were seen.

use std::fmt::{self, Display};

use core_tensor::support::words;
use crc32fast::Hasher;
use serde::{Serialize, Serializer};

use crate::{Batch, Loader};

/// Totals and a checksum of the batches that you add to it. Use it to show that two runs, or this
/// crate and Python, give the same batches.
///
/// ```
/// use dualrate_data::{EpochOptions, EpochReport};
///
/// # use dualrate_data::{Dataset, Loader, LoaderOptions, Statistics, Tokenizer};
/// # let dataset = Dataset::open("tests/fixtures/cache")?;
/// # let tokenizer = Tokenizer::open("tests/fixtures/tokenizers/qwen.json")?;
/// # let statistics = Statistics::open("tests/fixtures/stats.json")?;
/// # let options = LoaderOptions::new().min_ctx_frames(3);
/// # let loader = Loader::new(dataset, tokenizer, statistics, 0, &options)?;
/// let run = |threads| -> dualrate_data::Result<EpochReport> {
///     let mut report = EpochReport::new(&loader);
///     for batch in loader.epoch(&EpochOptions::new().batch_size(2).threads(threads))? {
///         report.add(&batch?);
///     }
///     Ok(report)
/// };
/// let report = run(1)?;
/// assert_eq!((report.batches(), report.samples()), (3, 5));
/// assert_eq!(report.crc32(), run(2)?.crc32());
/// # Ok::<(), dualrate_data::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct EpochReport {
    batches: u64,
    samples: u64,
    tokens: u64,
    empty_contexts: u64,
    fast_path: bool,
    slow_reason: Option<String>,
    #[serde(serialize_with = "serialize_hex")]
    crc32: u32,
}

impl EpochReport {
    /// Creates an empty report for this loader's batches.
    pub fn new(loader: &Loader) -> Self {
        let slow_reason = loader.tokenizer().slow_reason();
        Self {
            batches: 0,
            samples: 0,
            tokens: 0,
            empty_contexts: 0,
            fast_path: slow_reason.is_none(),
            slow_reason: slow_reason.map(str::to_owned),
            crc32: 0,
        }
    }

    /// Adds a batch to the totals and to the checksum.
    pub fn add(&mut self, batch: &Batch) {
        let tokens = batch.samples().iter().map(|sample| sample.tokens() as u64);
        self.batches += 1;
        self.samples += batch.samples().len() as u64;
        self.tokens += tokens.sum::<u64>();
        self.empty_contexts += batch.empty_contexts() as u64;

        let mut hasher = Hasher::new_with_initial(self.crc32);
        for (_, tensor) in batch.standard_tensors() {
            hasher.update(&tensor.bytes());
        }
        self.crc32 = hasher.finalize();
    }

    /// Returns the number of batches.
    pub fn batches(&self) -> u64 {
        self.batches
    }

    /// Returns the number of samples.
    pub fn samples(&self) -> u64 {
        self.samples
    }

    /// Returns the number of tokens, without padding.
    pub fn tokens(&self) -> u64 {
        self.tokens
    }

    /// Returns the number of contexts that have no frames.
    pub fn empty_contexts(&self) -> u64 {
        self.empty_contexts
    }

    /// Returns whether the tokenizer's [fast path](crate::Tokenizer::slow_reason) is in use.
    pub fn fast_path(&self) -> bool {
        self.fast_path
    }

    /// Returns zlib's CRC-32 of the little-endian bytes of each batch's first seven
    /// [tensors](Batch::tensors), in order. Tensors that an option adds do not count.
    pub fn crc32(&self) -> u32 {
        self.crc32
    }
}

/// The totals in one line, such as `60 batches, 480 samples, 1,792,004 tokens, CRC-32 09afe4c1`.
impl Display for EpochReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}, {}, {}, CRC-32 {:08x}",
            words::counted(self.batches, "batch"),
            words::counted(self.samples, "sample"),
            words::counted(self.tokens, "token"),
            self.crc32
        )
    }
}

fn serialize_hex<S: Serializer>(checksum: &u32, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&format_args!("{checksum:08x}"))
}
