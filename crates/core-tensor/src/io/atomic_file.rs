//! Output that appears whole or not at all.

use std::fs::File;
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::destination::{Destination, folder_of};
use super::scratch::Scratch;
use crate::{Error, Result};

const BUFFER_LEN: usize = 64 << 10;

/// A buffered file that is written under a unique name and takes its real one on
/// [`commit`](Self::commit).
///
/// Until then, whatever has the real name is untouched, and dropping the writer removes what it
/// wrote. A process that is killed leaves a hidden `.assay-*.partial` file behind, unless it calls
/// [`remove_unfinished_files`](super::remove_unfinished_files). The file gets the permissions of
/// the one it replaces, or else those that the umask gives.
///
/// A symbolic link is followed, even if its target does not exist yet. A device, a pipe and a
/// descriptor such as `/dev/stdout` are written directly, after what they already hold.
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
    from: Scratch,
    to: PathBuf,
}

impl AtomicFile {
    /// Starts writing the file that is to be named `path`, and creates the folders above it.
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

    /// Returns the underlying file, for writing at offsets. Flush this writer first if you use
    /// both.
    pub fn file(&self) -> &File {
        self.writer.get_ref()
    }

    /// Returns whether the file can be written at offsets and read back. A device, a pipe or a
    /// descriptor cannot.
    #[doc(hidden)]
    pub fn is_seekable(&self) -> bool {
        self.rename.is_some()
    }

    /// Flushes and closes the file, and renames it to its path, replacing any file that is there.
    ///
    /// # Errors
    /// The last bytes cannot be written, closing reports an error, or the file cannot be renamed.
    /// What had the name before is then intact.
    pub fn commit(self) -> Result<()> {
        self.finish(false)
    }

    /// Commits the file as [`commit`](Self::commit) does, and waits until it would survive a power
    /// cut.
    ///
    /// ```
    /// use std::io::Write;
    ///
    /// # let folder = tempfile::tempdir()?;
    /// let path = folder.path().join("step.txt");
    /// let mut file = core_tensor::io::AtomicFile::create(&path)?;
    /// write!(file, "1000")?;
    /// file.commit_synced()?;
    /// assert_eq!(std::fs::read_to_string(&path)?, "1000");
    /// # Ok::<(), core_tensor::Error>(())
    /// ```
    ///
    /// # Errors
    /// The file cannot be written, synced, closed or renamed.
    pub fn commit_synced(self) -> Result<()> {
        self.finish(true)
    }

    fn finish(mut self, sync: bool) -> Result<()> {
        self.flush()?;
        let (file, _) = self.writer.into_parts();
        let finished = match self.rename {
            Some(rename) => rename.apply(file, sync),
            None => close(file),
        };
        finished.map_err(|error| named(error, &self.path))
    }
}

impl Rename {
    fn apply(self, file: File, sync: bool) -> io::Result<()> {
        if sync {
            file.sync_all()?;
        }
        close(file)?;
        self.from.rename(&self.to)?;
        // Only Unix can open a folder in order to sync it.
        if sync && cfg!(unix) {
            File::open(folder_of(&self.to))?.sync_all()?;
        }
        Ok(())
    }
}

fn start(path: &Path) -> io::Result<(File, Option<Rename>)> {
    let (to, permissions) = match Destination::of(path)? {
        Destination::Stream(file) => return Ok((file, None)),
        Destination::File(to, permissions) => (to, permissions),
    };
    let (file, from) = Scratch::file_in(folder_of(&to))?;
    if let Some(permissions) = permissions {
        // Some mounts have no permissions to set, and the data matters more.
        _ = file.set_permissions(permissions);
    }
    Ok((file, Some(Rename { from, to })))
}

/// Closes a file that was written. NFS reports a full quota only then, and dropping ignores it.
///
/// # Errors
/// The file system could not keep what was written.
pub fn close(file: File) -> io::Result<()> {
    #[cfg(unix)]
    nix::unistd::close(file)?;
    #[cfg(not(unix))]
    drop(file);
    Ok(())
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
