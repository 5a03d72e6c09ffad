//! A saved place in an epoch.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crc32fast::Hasher;
use serde::{Deserialize, Serialize};

use super::loader::Source;
use crate::error::in_file;
use crate::model::{FORMAT_VERSION, require_known_version};
use crate::read::{parse_versioned, read_text};
use crate::write::save_json;
use crate::{EpochOptions, Error, Result, limits};

/// A place between two batches, for [`Loader::resume`](crate::Loader::resume).
///
/// It is about a hundred bytes of JSON, and the same on every rank, so one copy in a checkpoint
/// serves them all. It carries checksums of the scene names, the settings, the tokenizer and the
/// statistics, but not of the scenes' contents.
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
            version: FORMAT_VERSION,
            epoch,
            next_batch,
            fingerprint,
        }
    }

    /// Reads a point that was saved as JSON.
    ///
    /// # Errors
    /// The file cannot be read, is not such a point, or is of a later version.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        in_file(path, || Self::from_reader(File::open(path)?))
    }

    /// Reads a point's JSON from any source.
    ///
    /// # Errors
    /// As for [`open`](Self::open).
    pub fn from_reader(reader: impl Read) -> Result<Self> {
        parse_versioned(&read_text(reader, limits::DOCUMENT_BYTES)?)
    }

    /// Writes the point as JSON, whole or not at all.
    ///
    /// # Errors
    /// The file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        save_json(path.as_ref(), self)
    }

    /// The epoch's number.
    pub fn epoch(&self) -> u64 {
        self.epoch
    }

    /// The number of the batch that comes next, from 0.
    pub fn next_batch(&self) -> usize {
        self.next_batch
    }

    pub(super) fn at_batch(&self, next_batch: usize) -> Self {
        Self::new(self.epoch, next_batch, self.fingerprint)
    }

    pub(super) fn require_taken_with(&self, now: &Fingerprint) -> Result<()> {
        require_known_version(self.version)?;
        let then = &self.fingerprint;
        let parts = [
            (then.scenes != now.scenes, "the scene names"),
            (then.settings != now.settings, "the settings"),
            (then.tokenizer != now.tokenizer, "the tokenizer"),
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
            tokenizer: source.tokenizer.checksum(),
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
    let options = &source.options;
    let numbers: [u128; 11] = [
        options.min_ctx_frames as u128,
        options.tick_k as u128,
        options.context.max_ctx_tokens as u128,
        options.seed.into(),
        options.deterministic.into(),
        options.position_ids.into(),
        options.pad_to_multiple_of as u128,
        source.pad_id.into(),
        plan.batch_size as u128 * plan.world_size as u128,
        plan.shuffle.into(),
        plan.drop_last.into(),
    ];
    let text = numbers.map(|number| number.to_string()).join(" ");
    crc32fast::hash(format!("{text} {}", plan.tail).as_bytes())
}

/// Covers the numbers as they are used, in float32.
fn statistics_checksum(source: &Source) -> u32 {
    let statistics = &source.statistics;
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
