//! Reads the many files of one checkpoint through few descriptors.

use std::fs::{File, Metadata};
use std::io;
use std::path::{self, Path};
use std::sync::Arc;
use std::time::SystemTime;

use super::recent::Recent;

/// Two checkpoints then fit into the 256 descriptors that macOS allows by default.
const MAX_OPEN: u64 = 64;

/// The files of a checkpoint that were opened last.
#[derive(Clone)]
pub(super) struct OpenFiles(Arc<Recent<Arc<Path>, Arc<File>>>);

/// A file that is closed when many others are in use, and opened again when it is needed.
pub(super) struct PooledFile {
    pool: OpenFiles,
    /// Absolute, since the working directory may change.
    path: Arc<Path>,
    version: Version,
}

/// Tells a file from one that was saved under its name later.
#[derive(PartialEq)]
struct Version {
    len: u64,
    modified: Option<SystemTime>,
}

impl OpenFiles {
    pub(super) fn new() -> Self {
        Self(Arc::new(Recent::new(MAX_OPEN)))
    }

    pub(super) fn add(&self, path: &Path, file: File) -> io::Result<PooledFile> {
        let pooled = PooledFile {
            pool: self.clone(),
            path: path::absolute(path)?.into(),
            version: Version::of(&file.metadata()?),
        };
        pooled.keep(file);
        Ok(pooled)
    }
}

impl PooledFile {
    pub(super) fn open(&self) -> io::Result<Arc<File>> {
        if let Some(file) = self.pool.0.get(&self.path) {
            return Ok(file);
        }
        let file = File::open(&self.path)?;
        if Version::of(&file.metadata()?) != self.version {
            return Err(io::Error::other("the file has changed since it was opened"));
        }
        Ok(self.keep(file))
    }

    fn keep(&self, file: File) -> Arc<File> {
        self.pool.0.share(Arc::clone(&self.path), Arc::new(file), 1)
    }
}

impl Version {
    fn of(metadata: &Metadata) -> Self {
        Self {
            len: metadata.len(),
            modified: metadata.modified().ok(),
        }
    }
}
