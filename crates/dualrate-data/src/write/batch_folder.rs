//! An epoch's batches as the files of a folder.

use std::path::{Path, PathBuf};

use core_tensor::support::{list_folder, words};
use core_tensor::{Error, escape_controls};

use crate::{Batch, Epoch};

/// Saves one rank's batches of an epoch as `epochE-rankR-batchK.safetensors`.
///
/// ```
/// # use dualrate_data::{BatchFolder, EpochOptions, Loader, Result};
/// fn save_epoch(loader: &Loader) -> Result<()> {
///     let epoch = loader.epoch(&EpochOptions::new().batch_size(8))?;
///     let folder = BatchFolder::open("batches", &epoch)?;
///     for warning in folder.warnings() {
///         eprintln!("warning: {warning}");
///     }
///     for batch in epoch {
///         folder.write(&batch?)?;
///     }
///     Ok(())
/// }
/// ```
#[derive(Clone, Debug)]
pub struct BatchFolder {
    path: PathBuf,
    rank: usize,
    warnings: Vec<String>,
}

impl BatchFolder {
    /// Prepares to write the batches of `epoch`. The folder is made with the first of them.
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

    /// Tells of the files that a reader of the folder would take for batches of this epoch, although
    /// their number or their rank is beyond it. They are never removed.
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
