//! The files directly in a folder, and their names.

use std::ffi::OsString;
use std::fs;
use std::path::Path;

use super::in_file;
use crate::Result;
use crate::io::find_files::is_macos_metadata;

/// An entry of a folder that is not itself a folder.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Listed {
    /// Its name, without the folder.
    pub name: OsString,
    /// Whether it is an ordinary file or a link to one, and not a pipe or a link to nowhere.
    pub is_file: bool,
}

/// The entries of `folder` whose name `is_wanted`, in the byte order of their names, as Python
/// sorts them. Subfolders and macOS metadata (`._*`) are left out.
///
/// # Errors
/// The folder cannot be listed. The error names it.
pub fn list_folder(folder: &Path, mut is_wanted: impl FnMut(&str) -> bool) -> Result<Vec<Listed>> {
    in_file(folder, || {
        let mut listed = Vec::new();
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            let name = entry.file_name();
            let text = name.to_string_lossy();
            if is_macos_metadata(&text) || !is_wanted(&text) {
                continue;
            }
            // Only a link costs a `stat`, which matters for a million files on a network mount.
            let mut kind = entry.file_type()?;
            if kind.is_symlink() {
                kind = fs::metadata(entry.path()).map_or(kind, |target| target.file_type());
            }
            if !kind.is_dir() {
                let is_file = kind.is_file();
                listed.push(Listed { name, is_file });
            }
        }
        listed.sort_unstable_by(|one, other| one.name.cmp(&other.name));
        Ok(listed)
    })
}

/// `name` without `suffix`, if it ends so in any letter case.
pub fn strip_suffix_in_any_case<'a>(name: &'a str, suffix: &str) -> Option<&'a str> {
    let (stem, end) = name.split_at_checked(name.len().checked_sub(suffix.len())?)?;
    end.eq_ignore_ascii_case(suffix).then_some(stem)
}

/// A stretch of a name. Numbers order by value: fewer digits first, then digit by digit.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Number(usize, Vec<u8>),
    Text(Vec<u8>),
}

/// A sort key that puts `s2` before `s10`.
///
/// The order gives a folder's graphs the indices that users store, so it must never change.
pub fn natural_key(name: &[u8]) -> impl Ord + use<> {
    let part = |stretch: &[u8]| {
        if !stretch[0].is_ascii_digit() {
            return Part::Text(stretch.to_vec());
        }
        let zeros = stretch.iter().take_while(|&&digit| digit == b'0').count();
        Part::Number(stretch.len() - zeros, stretch[zeros..].to_vec())
    };
    name.chunk_by(|left, right| left.is_ascii_digit() == right.is_ascii_digit())
        .map(part)
        .collect::<Vec<_>>()
}
