//! Finds the input files below a folder.

use std::io;
use std::io::ErrorKind::{NotADirectory, NotFound};
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::{Error, Result, escape_controls};

/// Finds the files at any depth below `folder` for whose name `is_wanted` returns true, and returns
/// their paths in sorted order.
///
/// Symbolic links are followed. Hidden folders such as `.ipynb_checkpoints`, macOS metadata
/// (`._*`), and links that lead nowhere and have no wanted name are left out. `folder` itself may
/// be hidden.
///
/// ```
/// let is_shard = |name: &str| name.starts_with("layer");
/// let shards = core_tensor::io::find_files("tests/fixtures/files/sharded", is_shard)?;
/// assert_eq!(shards.len(), 2);
/// assert!(shards[0].ends_with("layer0.safetensors"));
/// # Ok::<(), core_tensor::Error>(())
/// ```
///
/// # Errors
/// A folder cannot be listed, a link cannot be followed for lack of permission, or a link with a
/// wanted name leads nowhere.
pub fn find_files(
    folder: impl AsRef<Path>,
    is_wanted: impl FnMut(&str) -> bool,
) -> Result<Vec<PathBuf>> {
    Ok(search_folder(folder.as_ref(), is_wanted)?.files)
}

/// What [`search_folder`] found.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Found {
    /// The wanted files, in path order.
    pub files: Vec<PathBuf>,
    /// A sentence for each link that leads nowhere. It may stand for a folder that is not mounted,
    /// so the user must be told.
    pub warnings: Vec<String>,
}

/// Like [`find_files`], and also tells of the links that lead nowhere.
///
/// # Errors
/// Those of [`find_files`].
pub fn search_folder(folder: &Path, mut is_wanted: impl FnMut(&str) -> bool) -> Result<Found> {
    let mut has_wanted_name = |path: &Path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        !is_macos_metadata(&name) && is_wanted(&name)
    };
    let is_searched = |entry: &DirEntry| {
        entry.depth() == 0 || !entry.file_type().is_dir() || !is_hidden(entry.path())
    };

    let mut found = Found::default();
    let walk = WalkDir::new(folder).follow_links(true).into_iter();
    for entry in walk.filter_entry(is_searched) {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) if has_wanted_name(entry.path()) => found.files.push(entry.into_path()),
            Ok(_) => {}
            // A link to a folder above it leads only to files that are found anyway.
            Err(error) if error.loop_ancestor().is_some() => {}
            Err(error) if error.depth() > 0 && error.path().is_some_and(is_hidden) => {}
            Err(error) => {
                let path = error.path().unwrap_or(folder).to_owned();
                let cause = error.into_io_error().unwrap_or(io::ErrorKind::Other.into());
                let is_unwanted_link =
                    path != folder && path.is_symlink() && !has_wanted_name(&path);
                match cause.kind() {
                    _ if is_unwanted_link && leads_to_itself(&cause) => {}
                    NotFound | NotADirectory if is_unwanted_link => {
                        found.warnings.push(dangling_link_warning(&path));
                    }
                    _ => return Err(Error::from(cause).with_path(path)),
                }
            }
        }
    }
    found.files.sort_unstable();
    found.warnings.sort_unstable();
    Ok(found)
}

/// macOS leaves a `._NAME` file of metadata beside each file that it copies.
pub(crate) fn is_macos_metadata(name: &str) -> bool {
    name.starts_with("._")
}

fn is_hidden(path: &Path) -> bool {
    path.file_name()
        .is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

fn dangling_link_warning(link: &Path) -> String {
    let link = link.to_string_lossy();
    let link = escape_controls(&link);
    format!("{link}: this link leads nowhere, so nothing was read from it")
}

/// Such a link cannot stand for a folder that is not mounted.
#[cfg(unix)]
fn leads_to_itself(cause: &io::Error) -> bool {
    cause.raw_os_error() == Some(nix::errno::Errno::ELOOP as i32)
}

#[cfg(not(unix))]
fn leads_to_itself(_: &io::Error) -> bool {
    false
}
