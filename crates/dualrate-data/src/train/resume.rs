//! A saved place in an epoch.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use core_tensor::support::{InFile, check_version};
use core_tensor::{Error, Result};
use crc32fast::Hasher;
use serde::{Deserialize, Serialize};

use super::source::Source;
use crate::analyse::Checksums;
use crate::model::FORMAT_VERSION;
use crate::read::{parse_versioned, read_text};
use crate::{EpochOptions, limits};

/// A place between two batches, for [`Loader::resume`](crate::Loader::resume).
///
/// It is about a hundred bytes of JSON, and the same on every rank, so one copy in a checkpoint
/// serves them all. It carries checksums of the scene names, the settings, the tokenizer and the
/// statistics, but not of the scenes' contents.
///
/// ```
/// use dualrate_data::{EpochOptions, ResumePoint};
///
/// # use dualrate_data::{Dataset, Loader, LoaderOptions, Statistics, Tokenizer};
/// # let dataset = Dataset::open("tests/fixtures/cache")?;
/// # let tokenizer = Tokenizer::open("tests/fixtures/tokenizers/qwen.json")?;
/// # let statistics = Statistics::open("tests/fixtures/stats.json")?;
/// # let options = LoaderOptions::new().min_ctx_frames(3);
/// # let loader = Loader::new(dataset, tokenizer, statistics, 0, &options)?;
/// # let scratch = tempfile::tempdir()?;
/// # let path = scratch.path().join("resume.json");
/// let plan = EpochOptions::new().epoch(3).batch_size(2);
/// let mut epoch = loader.epoch(&plan)?;
/// epoch.next().transpose()?;
/// epoch.resume_point().save(&path)?;
///
/// // After a restart, two of the three batches are left.
/// assert_eq!(loader.resume(&ResumePoint::open(&path)?, &plan)?.count(), 2);
/// # Ok::<(), dualrate_data::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ResumePoint {
    version: u32,
    epoch: u64,
    next_batch: usize,
    fingerprint: Fingerprint,
}

/// CRC-32s, kept apart so that a refusal can say what has changed.
///
/// What goes into them is part of the stored format: a new setting may be added only where it
/// differs from its default.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Fingerprint {
    scenes: u32,
    settings: u32,
    tokenizer: u32,
    statistics: u32,
}

impl ResumePoint {
    pub(super) fn new(epoch: u64, next_batch: usize, fingerprint: Fingerprint) -> Self {
        Self {
            version: FORMAT_VERSION.into(),
            epoch,
            next_batch,
            fingerprint,
        }
    }

    /// Reads a point that [`save`](Self::save) wrote.
    ///
    /// ```
    /// use dualrate_data::ResumePoint;
    ///
    /// let point = ResumePoint::open("tests/fixtures/v1/resume.json")?;
    /// assert_eq!((point.epoch(), point.next_batch()), (0, 2));
    /// # Ok::<(), dualrate_data::Error>(())
    /// ```
    ///
    /// # Errors
    /// The file cannot be read, is not such a point, or is of a later version.
    pub fn open(path: impl AsRef<Path>) -> crate::Result<Self> {
        let path = path.as_ref();
        let file = File::open(path).in_file(path)?;
        Ok(Self::from_reader(file).in_file(path)?)
    }

    /// Reads a point's JSON from any source, such as an entry of your checkpoint.
    ///
    /// ```
    /// use dualrate_data::ResumePoint;
    ///
    /// let json = std::fs::read("tests/fixtures/v1/resume.json")?;
    /// assert_eq!(ResumePoint::from_reader(json.as_slice())?.next_batch(), 2);
    /// # Ok::<(), dualrate_data::Error>(())
    /// ```
    ///
    /// # Errors
    /// Reading fails, or the text is not such a point or is of a later version.
    pub fn from_reader(reader: impl Read) -> crate::Result<Self> {
        let text = read_text(reader, limits::DOCUMENT_BYTES)?;
        Ok(parse_versioned(&text, "resume point")?)
    }

    /// Returns the epoch's number.
    pub fn epoch(&self) -> u64 {
        self.epoch
    }

    /// Returns the number of the batch that comes next, from 0.
    pub fn next_batch(&self) -> usize {
        self.next_batch
    }

    pub(super) fn at_batch(&self, next_batch: usize) -> Self {
        Self::new(self.epoch, next_batch, self.fingerprint)
    }

    pub(super) fn require_taken_with(&self, now: &Fingerprint, tokenizer: Checksums) -> Result<()> {
        check_version(self.version, FORMAT_VERSION, "resume point")?;
        let then = &self.fingerprint;
        let is_same_tokenizer = [now.tokenizer, tokenizer.of_whole_text].contains(&then.tokenizer);
        let parts = [
            (then.scenes != now.scenes, "the scene names"),
            (then.settings != now.settings, "the settings"),
            (!is_same_tokenizer, "the tokenizer"),
            (then.statistics != now.statistics, "the statistics"),
        ];
        let changed = parts.into_iter().filter(|&(differs, _)| differs);
        let changed: Vec<_> = changed.map(|(_, part)| part).collect();
        if changed.is_empty() {
            return Ok(());
        }
        Err(Error::invalid_argument(format_args!(
            "cannot resume: {} changed since the point was saved",
            changed.join(" and ")
        )))
    }
}

impl Fingerprint {
    pub(super) fn new(source: &Source, plan: &EpochOptions) -> Self {
        Self {
            scenes: scenes_checksum(source),
            settings: settings_checksum(source, plan),
            tokenizer: source.collator.tokenizer.checksums().of_settled_text,
            statistics: statistics_checksum(source),
        }
    }
}

fn scenes_checksum(source: &Source) -> u32 {
    let mut hasher = Hasher::new();
    for name in source.dataset.names() {
        hasher.update(name.as_bytes());
        hasher.update(b"\0");
    }
    hasher.finalize()
}

/// Covers whatever changes the samples of a step, taken over all ranks, or their layout.
fn settings_checksum(source: &Source, plan: &EpochOptions) -> u32 {
    let options = source.options();
    let numbers: [u128; 11] = [
        options.min_ctx_frames as u128,
        options.tick_k as u128,
        options.context.max_ctx_tokens as u128,
        options.seed.into(),
        options.deterministic.into(),
        options.position_ids.into(),
        options.pad_to_multiple_of as u128,
        source.collator.pad_id.into(),
        plan.batch_size as u128 * plan.world_size as u128,
        plan.shuffle.into(),
        plan.drop_last.into(),
    ];
    let text = numbers.map(|number| number.to_string()).join(" ");
    let mut text = format!("{text} {}", plan.tail);
    if options.pad_right {
        text += " pad_right";
    }
    if options.tick_targets {
        text += " tick_targets";
    }
    if options.samples_per_scene != 1 {
        text += &format!(" samples_per_scene={}", options.samples_per_scene);
    }
    crc32fast::hash(text.as_bytes())
}

/// Covers the numbers as they are used, in float32.
fn statistics_checksum(source: &Source) -> u32 {
    let statistics = &source.collator.statistics;
    let columns = [
        statistics.state_mean(),
        statistics.state_std(),
        statistics.delta_mean(),
        statistics.delta_std(),
    ];
    let mut hasher = Hasher::new();
    for &number in columns.as_flattened() {
        hasher.update(&(number as f32).to_le_bytes());
    }
    hasher.finalize()
}
