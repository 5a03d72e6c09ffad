//! The files of a split, in the order that gives each field its index.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::{Error, ErrorKind, Result, SplitSpec};

#[derive(Debug)]
pub(crate) struct Folder {
    pub(crate) spec: SplitSpec,
    pub(crate) path: PathBuf,
    files: Vec<Entry>,
}

#[derive(Debug)]
struct Entry {
    name: OsString,
    is_file: bool,
}

impl Folder {
    pub(crate) fn list(root: &Path, spec: &SplitSpec) -> Result<Self> {
        let path = root.join(&spec.name);
        let mut files = list_fields(&path).map_err(|error| explain(error).with_path(&path))?;
        // Never a "natural" order: the query schedule depends on Python's.
        files.sort_unstable_by(|a, b| a.name.as_encoded_bytes().cmp(b.name.as_encoded_bytes()));
        Ok(Self {
            spec: spec.clone(),
            path,
            files,
        })
    }

    pub(crate) fn len(&self) -> usize {
        self.files.len()
    }

    pub(crate) fn name(&self, index: usize) -> String {
        self.files[index].name.to_string_lossy().into_owned()
    }

    pub(crate) fn names(&self) -> Vec<String> {
        (0..self.len()).map(|index| self.name(index)).collect()
    }

    /// Whether `path` is one of the fields' files, by any name.
    pub(crate) fn holds(&self, path: &Path) -> bool {
        let (Ok(path), Ok(folder)) = (path.canonicalize(), self.path.canonicalize()) else {
            return false;
        };
        self.files.iter().any(|entry| {
            let file = folder.join(&entry.name);
            file == path || !entry.is_file && file.canonicalize().is_ok_and(|linked| linked == path)
        })
    }

    /// The path of a field's file. Opening anything else, such as a pipe, could block for ever.
    pub(crate) fn file(&self, index: usize) -> Result<PathBuf> {
        let entry = &self.files[index];
        let path = self.path.join(&entry.name);
        if entry.is_file || fs::metadata(&path)?.is_file() {
            Ok(path)
        } else {
            Err(Error::malformed("not a regular file"))
        }
    }
}

fn list_fields(path: &Path) -> io::Result<Vec<Entry>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(path)? {
        let entry = entry?;
        let name = entry.file_name();
        if is_field_name(&name) {
            let is_file = entry.file_type()?.is_file();
            files.push(Entry { name, is_file });
        }
    }
    Ok(files)
}

/// macOS leaves a `._NAME` file of metadata beside each file that it copies.
fn is_field_name(name: &OsStr) -> bool {
    let name = name.as_encoded_bytes();
    let extension = name.last_chunk::<4>();
    !name.starts_with(b"._") && extension.is_some_and(|end| end.eq_ignore_ascii_case(b".npz"))
}

fn explain(error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::NotFound => Error::new(
            ErrorKind::Io,
            "the split's folder is missing: no such folder",
        ),
        _ => error.into(),
    }
}
