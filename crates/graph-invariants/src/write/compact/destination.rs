//! The folder that a dataset is written to, which never holds half of one that opens.

use std::fs;
use std::io::ErrorKind::{AlreadyExists, NotFound};
use std::path::{Path, PathBuf};

use core_tensor::support::{InFile, Scratch, words};
use core_tensor::{Error, Result};

/// Keeps a second writer out of a folder that is being filled.
const LOCK_NAME: &str = ".assay-lock.partial";

/// Removes what was written, unless it is committed.
#[derive(Debug)]
pub(super) struct Destination {
    target: PathBuf,
    files: Vec<Scratch>,
    claim: Claim,
}

#[derive(Debug)]
enum Claim {
    /// A new folder is built under a hidden name, so that a killed job can simply be run again.
    Hidden(Scratch),
    /// An empty one is filled where it is, since it may be a mount point or have special
    /// permissions.
    InPlace { _lock: Scratch },
}

impl Destination {
    pub(super) fn new(target: &Path) -> Result<Self> {
        let claim = match fs::metadata(target) {
            Err(error) if error.kind() == NotFound && target.file_name().is_some() => {
                let target = std::path::absolute(target)?;
                Claim::Hidden(Scratch::folder_in(target.parent().unwrap_or(&target))?)
            }
            _ => Claim::InPlace {
                _lock: lock_empty(target)?,
            },
        };
        Ok(Self {
            target: target.to_owned(),
            files: Vec::new(),
            claim,
        })
    }

    /// Where the files are written.
    pub(super) fn folder(&self) -> &Path {
        match &self.claim {
            Claim::Hidden(folder) => folder.path(),
            Claim::InPlace { .. } => &self.target,
        }
    }

    /// Notes a file to remove if the work fails or a signal ends it.
    pub(super) fn claim(&mut self, name: &str) {
        self.files.push(Scratch::claim(self.folder().join(name)));
    }

    pub(super) fn commit(self) -> Result<()> {
        if let Claim::Hidden(folder) = self.claim {
            folder.rename(&self.target).in_file(&self.target)?;
        }
        self.files.into_iter().for_each(Scratch::keep);
        Ok(())
    }
}

fn lock_empty(folder: &Path) -> Result<Scratch> {
    expect_empty(folder, None)?;
    let lock = Scratch::lock_file(&folder.join(LOCK_NAME)).map_err(|error| match error.kind() {
        AlreadyExists => Error::invalid_argument("another conversion is writing to this folder"),
        _ => error.into(),
    })?;
    // Another writer may have come and gone in the meantime.
    expect_empty(folder, Some(LOCK_NAME))?;
    Ok(lock)
}

fn expect_empty(folder: &Path, except: Option<&str>) -> Result<()> {
    let entries = fs::read_dir(folder)
        .map_err(|error| Error::from(error).context("cannot be a new or empty folder"))?;
    let mut names = Vec::new();
    for entry in entries {
        names.push(entry?.file_name().to_string_lossy().into_owned());
    }
    names.retain(|name| Some(name.as_str()) != except);
    if names.is_empty() {
        return Ok(());
    }
    // Hidden entries, which `ls` does not show, come first.
    names.sort_by_key(|name| (!name.starts_with('.'), name.clone()));
    let advice = if names[0].starts_with(".assay-") {
        "another conversion is writing to it, or one was killed and its files must be deleted"
    } else {
        "choose a new one"
    };
    Err(Error::invalid_argument(format_args!(
        "the folder exists and is not empty (it holds {}); {advice}",
        words::listed(&names, names.len())
    )))
}
