//! An epoch's batches as the files of a folder.

use std::path::{Path, PathBuf};

use core_tensor::support::{list_folder, words};
use core_tensor::{Error, escape_controls};

use crate::{Batch, Epoch};

/// Saves one rank's batches of an epoch in a folder, as files named
/// `epochE-rankR-batchK.safetensors`.
///
/// ```
/// use dualrate_data::{BatchFolder, EpochOptions};
///
/// # use dualrate_data::{Dataset, Loader, LoaderOptions, Statistics, Tokenizer};
/// # let dataset = Dataset::open("tests/fixtures/cache")?;
/// # let tokenizer = Tokenizer::open("tests/fixtures/tokenizers/qwen.json")?;
/// # let statistics = Statistics::open("tests/fixtures/stats.json")?;
/// # let options = LoaderOptions::new().min_ctx_frames(3);
/// # let loader = Loader::new(dataset, tokenizer, statistics, 0, &options)?;
/// # let scratch = tempfile::tempdir()?;
/// # let path = scratch.path().join("batches");
/// let epoch = loader.epoch(&EpochOptions::new().batch_size(2))?;
/// let folder = BatchFolder::open(&path, &epoch)?;
/// assert!(folder.warnings().is_empty());
/// for batch in epoch {
///     folder.write(&batch?)?;
/// }
/// assert!(path.join("epoch0-rank0-batch000002.safetensors").exists());
/// # Ok::<(), dualrate_data::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct BatchFolder {
    path: PathBuf,
    rank: usize,
    warnings: Vec<String>,
}

impl BatchFolder {
    /// Prepares to write the batches of `epoch`. If the folder does not exist, it is created when
    /// the first batch is written.
    ///
    /// # Errors
    /// The folder exists and cannot be listed.
    pub fn open(path: impl AsRef<Path>, epoch: &Epoch) -> crate::Result<Self> {
        let path = path.as_ref();
        let (rank, world_size) = epoch.placement();
        let prefix = format!("epoch{}-rank", epoch.resume_point().epoch());
        let is_stale = |name: &str| match rank_and_number(name, &prefix) {
            Some((owner, number)) if owner == rank => number >= epoch.batch_count(),
            Some((owner, _)) => owner >= world_size,
            None => false,
        };
        let stale = if path.exists() {
            list_folder(path, is_stale)?
        } else {
            Vec::new()
        };

        let mut warnings = Vec::new();
        if !stale.is_empty() {
            warnings.push(format!(
                "{} holds {} of this epoch from an earlier run, which this run will not replace: {}",
                escape_controls(&path.to_string_lossy()),
                words::counted(stale.len(), "batch"),
                words::listed(stale.iter().map(|file| file.name.display()), stale.len())
            ));
        }
        Ok(Self {
            path: path.to_owned(),
            rank,
            warnings,
        })
    }

    /// Returns a warning if the folder holds batches of the same epoch that this run will not
    /// replace, because an earlier run had more batches or more ranks. A reader of the folder would
    /// take them for this run's. They are never removed.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Writes one batch, whole or not at all.
    ///
    /// # Errors
    /// The batch did not come from an epoch, or the file cannot be written.
    pub fn write(&self, batch: &Batch) -> crate::Result<()> {
        let not_numbered = || Error::invalid_argument("the batch did not come from an epoch");
        let after = batch.resume_point().ok_or_else(not_numbered)?;
        let (epoch, rank, number) = (after.epoch(), self.rank, after.next_batch() - 1);
        let name = format!("epoch{epoch}-rank{rank}-batch{number:06}.safetensors");
        batch.save(self.path.join(name))
    }
}

fn rank_and_number(name: &str, prefix: &str) -> Option<(usize, usize)> {
    let numbers = name.strip_prefix(prefix)?.strip_suffix(".safetensors")?;
    let (rank, number) = numbers.split_once("-batch")?;
    Some((rank.parse().ok()?, number.parse().ok()?))
}
