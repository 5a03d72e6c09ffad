//! Finds the input files below a folder.

use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::{Error, Result};

/// The files at any depth below `folder` whose name `is_wanted`, in path order.
///
/// Symbolic links are followed. macOS metadata (`._*`) is left out.
///
/// # Errors
/// A folder cannot be listed, or a link with a wanted name leads nowhere.
pub fn find_files(
    folder: impl AsRef<Path>,
    mut is_wanted: impl FnMut(&str) -> bool,
) -> Result<Vec<PathBuf>> {
    let folder = folder.as_ref();
    let mut has_wanted_name = |path: &Path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        !name.starts_with("._") && is_wanted(&name)
    };
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).follow_links(true) {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) if has_wanted_name(entry.path()) => files.push(entry.into_path()),
            Ok(_) => {}
            // A link to a folder above it leads only to files that are found anyway.
            Err(error) if error.loop_ancestor().is_some() => {}
            Err(error) => {
                let path = error.path().unwrap_or(folder).to_owned();
                let is_dangling_link = path.is_symlink() && !path.exists();
                if !is_dangling_link || has_wanted_name(&path) {
                    let cause = error.into_io_error().unwrap_or(io::ErrorKind::Other.into());
                    return Err(Error::from(cause).with_path(path));
                }
            }
        }
    }
    files.sort_unstable();
    Ok(files)
}
