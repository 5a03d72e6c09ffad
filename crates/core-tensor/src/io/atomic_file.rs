//! Output that appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::{Error, Result};

const BUFFER_LEN: usize = 64 << 10;

/// A buffered file that is written under a unique name and takes its real one on
/// [`commit`](Self::commit).
///
/// Until then, whatever has the real name is untouched, and dropping the writer removes what it
/// wrote. Only a killed process leaves its hidden `.assay-*.partial` file behind. The file gets
/// the permissions of the one it replaces, or else those that the umask gives.
///
/// A symbolic link is followed. A device or pipe, such as `/dev/null`, is written directly.
///
/// ```
/// use std::io::Write;
///
/// # let folder = tempfile::tempdir()?;
/// let path = folder.path().join("reports/today.txt");
/// let mut file = core_tensor::io::AtomicFile::create(&path)?;
/// writeln!(file, "all is well")?;
/// assert!(!path.exists());
/// file.commit()?;
/// assert!(path.exists());
/// # Ok::<(), core_tensor::Error>(())
/// ```
#[derive(Debug)]
pub struct AtomicFile {
    writer: BufWriter<File>,
    path: PathBuf,
    rename: Option<Rename>,
}

#[derive(Debug)]
struct Rename {
    from: TempPath,
    to: PathBuf,
}

impl AtomicFile {
    /// Starts a file, creating the folders above it.
    ///
    /// # Errors
    /// The folder cannot be created or written, or `path` is a folder. This and all later errors
    /// name `path`.
    pub fn create(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let (file, rename) = start(path).map_err(|error| named(error, path))?;
        Ok(Self {
            writer: BufWriter::with_capacity(BUFFER_LEN, file),
            path: path.to_owned(),
            rename,
        })
    }

    /// The file beneath the buffer, for writing at offsets. Flush first when mixing the two.
    pub fn file(&self) -> &File {
        self.writer.get_ref()
    }

    /// Gives the file its name.
    ///
    /// # Errors
    /// The last bytes cannot be written, or the file cannot be renamed.
    pub fn commit(self) -> Result<()> {
        self.finish(false)
    }

    /// Like [`commit`](Self::commit), and waits until the file and its name would survive a
    /// power cut.
    ///
    /// # Errors
    /// As for `commit`, or the disk reports a fault.
    pub fn commit_synced(self) -> Result<()> {
        self.finish(true)
    }

    fn finish(mut self, sync: bool) -> Result<()> {
        self.flush()?;
        match self.rename {
            Some(rename) => rename
                .apply(self.writer.get_ref(), sync)
                .map_err(|error| named(error, &self.path)),
            None => Ok(()),
        }
    }
}

impl Rename {
    fn apply(self, file: &File, sync: bool) -> io::Result<()> {
        if sync {
            file.sync_all()?;
        }
        self.from.persist(&self.to)?;
        // Only Unix can open a folder in order to sync it.
        if sync && cfg!(unix) {
            File::open(folder_of(&self.to))?.sync_all()?;
        }
        Ok(())
    }
}

fn start(path: &Path) -> io::Result<(File, Option<Rename>)> {
    let existing = fs::metadata(path).ok();
    let to = match &existing {
        Some(metadata) if !metadata.is_file() => return Ok((File::create(path)?, None)),
        Some(_) => fs::canonicalize(path)?,
        None => path.to_owned(),
    };
    let folder = folder_of(&to);
    fs::create_dir_all(folder)?;

    // tempfile's own files are private to the user, which would lock out a cluster group.
    let (file, from) = tempfile::Builder::new()
        .prefix(".assay-")
        .suffix(".partial")
        .make_in(folder, |path| File::create_new(path))?
        .into_parts();
    if let Some(metadata) = existing {
        // Some mounts have no permissions to set, and the data matters more.
        _ = file.set_permissions(metadata.permissions());
    }
    Ok((file, Some(Rename { from, to })))
}

fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

fn named(error: io::Error, path: &Path) -> Error {
    Error::from(error).with_path(path)
}

impl Write for AtomicFile {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.writer.write(bytes);
        written.map_err(|error| named(error, &self.path).into())
    }

    fn flush(&mut self) -> io::Result<()> {
        let flushed = self.writer.flush();
        flushed.map_err(|error| named(error, &self.path).into())
    }
}

impl Seek for AtomicFile {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        let offset = self.writer.seek(position);
        offset.map_err(|error| named(error, &self.path).into())
    }
}
