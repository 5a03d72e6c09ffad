//! Files and folders that must not outlive the work that made them.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError, RwLock};

/// The path of every [`Scratch`] in the process.
static UNFINISHED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

/// Shared while a path is created or renamed, so that none slips past the final clearing up.
static CHANGES: RwLock<()> = RwLock::new(());

/// Removes every unfinished output and temporary copy that the Assay crates hold in this process.
///
/// A process that is ended by a signal runs no destructors, and a library must not install signal
/// handlers. So call this from the thread that receives your signals, and end the process while
/// you hold the returned guard. Other threads wait for the guard before they start or commit a
/// file.
///
/// ```
/// use core_tensor::io::{AtomicFile, remove_unfinished_files};
///
/// # let folder = tempfile::tempdir()?;
/// let _file = AtomicFile::create(folder.path().join("report.json"))?;
/// let _guard = remove_unfinished_files();
/// assert_eq!(std::fs::read_dir(&folder)?.count(), 0);
/// # Ok::<(), core_tensor::Error>(())
/// ```
#[must_use = "other threads may start new files once the guard is dropped"]
pub fn remove_unfinished_files() -> impl Sized {
    let guard = CHANGES.write().unwrap_or_else(PoisonError::into_inner);
    unfinished().iter().for_each(|path| remove(path));
    guard
}

/// A file or folder that is removed when this is dropped, or by [`remove_unfinished_files`].
#[derive(Debug)]
pub struct Scratch {
    path: PathBuf,
}

impl Scratch {
    /// Creates a hidden file in `folder`, and the folder if need be.
    ///
    /// # Errors
    /// The folder cannot be created or written.
    pub fn file_in(folder: &Path) -> io::Result<(File, Self)> {
        // tempfile's own files are private to the user, which would lock out a cluster group.
        Self::create(|| {
            fs::create_dir_all(folder)?;
            with_unique_name(folder, |path| File::create_new(path))
        })
    }

    /// Creates a hidden folder in `folder`, and that folder if need be.
    ///
    /// # Errors
    /// The folder cannot be created or written.
    pub fn folder_in(folder: &Path) -> io::Result<Self> {
        let created = Self::create(|| {
            fs::create_dir_all(folder)?;
            with_unique_name(folder, |path| fs::create_dir(path))
        });
        created.map(|((), scratch)| scratch)
    }

    /// Creates a folder in `TMPDIR` that only the user can enter.
    ///
    /// # Errors
    /// `TMPDIR` is missing or cannot be written.
    pub fn private_folder() -> io::Result<Self> {
        let builder = &mut fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(builder, 0o700);
        let created =
            Self::create(|| with_unique_name(&std::env::temp_dir(), |path| builder.create(path)));
        created.map(|((), scratch)| scratch)
    }

    /// Creates an empty file of exactly this name. Of several processes that try, one succeeds.
    ///
    /// # Errors
    /// The name is taken, or the folder cannot be written.
    pub fn lock_file(path: &Path) -> io::Result<Self> {
        let created = Self::create(|| Ok((File::create_new(path)?, path.to_owned())));
        created.map(|(_, scratch)| scratch)
    }

    /// Takes charge of a file that the caller is about to write.
    pub fn claim(path: PathBuf) -> Self {
        unfinished().insert(path.clone());
        Self { path }
    }

    /// Where the file or folder is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Gives the file or folder its lasting name.
    ///
    /// # Errors
    /// It cannot be renamed, and is then removed.
    pub fn rename(self, to: &Path) -> io::Result<()> {
        let _shared = CHANGES.read().unwrap_or_else(PoisonError::into_inner);
        fs::rename(&self.path, to)?;
        self.keep();
        Ok(())
    }

    /// Leaves the file or folder where it is.
    pub fn keep(mut self) {
        unfinished().remove(&std::mem::take(&mut self.path));
    }

    fn create<T>(make: impl FnOnce() -> io::Result<(T, PathBuf)>) -> io::Result<(T, Self)> {
        let _shared = CHANGES.read().unwrap_or_else(PoisonError::into_inner);
        let (made, path) = make()?;
        Ok((made, Self::claim(path)))
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let is_kept = self.path.as_os_str().is_empty();
        if !is_kept {
            remove(&self.path);
            unfinished().remove(&self.path);
        }
    }
}

fn with_unique_name<T>(
    folder: &Path,
    make: impl FnMut(&Path) -> io::Result<T>,
) -> io::Result<(T, PathBuf)> {
    let (made, path) = tempfile::Builder::new()
        .prefix(".assay-")
        .suffix(".partial")
        .disable_cleanup(true)
        .make_in(folder, make)?
        .into_parts();
    Ok((made, path.to_path_buf()))
}

fn unfinished() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Whatever ended the work says more than an error from clearing up would.
fn remove(path: &Path) {
    _ = fs::remove_file(path).or_else(|_| fs::remove_dir_all(path));
}
