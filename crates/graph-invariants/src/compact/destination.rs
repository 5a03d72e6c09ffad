//! The folder that a dataset is written to, which never holds half of one that opens.

use std::fs;
use std::io::ErrorKind::NotFound;
use std::path::{Path, PathBuf};

use core_tensor::{Error, Result};

/// Removes what was written, unless it is committed.
#[derive(Debug)]
pub(super) struct Destination {
    /// Where the files are written.
    folder: PathBuf,
    /// The name that a hidden `folder` takes at the end.
    final_name: Option<PathBuf>,
    files: Vec<PathBuf>,
}

impl Destination {
    /// A new folder is built under a hidden name, so that a killed job can simply be run again. An
    /// empty one is filled where it is, since it may be a mount point or have special permissions.
    pub(super) fn new(target: &Path) -> Result<Self> {
        let (folder, final_name) = match fs::read_dir(target).map(|mut entries| entries.next()) {
            Ok(None) => (target.to_owned(), None),
            Ok(Some(_)) => {
                return Err(Error::invalid_argument(
                    "the folder exists and is not empty; choose a new one",
                ));
            }
            Err(error) if error.kind() == NotFound && target.file_name().is_some() => {
                (hidden_folder_beside(target)?, Some(target.to_owned()))
            }
            Err(error) => return Err(Error::from(error).context("cannot be a new or empty folder")),
        };
        Ok(Self {
            folder,
            final_name,
            files: Vec::new(),
        })
    }

    pub(super) fn folder(&self) -> &Path {
        &self.folder
    }

    /// Notes a file to remove if the work fails.
    pub(super) fn claim(&mut self, name: &str) {
        self.files.push(self.folder.join(name));
    }

    pub(super) fn commit(mut self) -> Result<()> {
        if let Some(name) = &self.final_name {
            fs::rename(&self.folder, name).map_err(|error| Error::from(error).with_path(name))?;
        }
        self.final_name = None;
        self.files.clear();
        Ok(())
    }
}

impl Drop for Destination {
    fn drop(&mut self) {
        // The error that ended the work says more than one from clearing up would.
        for file in self.files.iter().rev() {
            _ = fs::remove_file(file);
        }
        if self.final_name.is_some() {
            _ = fs::remove_dir(&self.folder);
        }
    }
}

fn hidden_folder_beside(target: &Path) -> Result<PathBuf> {
    let target = std::path::absolute(target)?;
    let parent = target.parent().unwrap_or(&target);
    fs::create_dir_all(parent)?;
    let folder = tempfile::Builder::new()
        .prefix(".assay-")
        .suffix(".partial")
        .tempdir_in(parent)?;
    Ok(folder.keep())
}
