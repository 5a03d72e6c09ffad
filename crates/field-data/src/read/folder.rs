//! The files of a split, in the order that gives each field its index.

use std::io;
use std::path::{Path, PathBuf};

use core_tensor::support::{Listed, list_folder, strip_suffix_in_any_case};
use core_tensor::{Error, ErrorKind, Result};

use crate::{Finding, FindingKind, SplitSpec};

#[derive(Debug)]
pub(crate) struct Folder {
    pub(crate) spec: SplitSpec,
    pub(crate) path: PathBuf,
    /// In byte order, never a "natural" one: the query schedule depends on Python's.
    files: Vec<Listed>,
}

impl Folder {
    pub(crate) fn list(root: &Path, spec: &SplitSpec) -> Result<Self> {
        let path = root.join(&spec.name);
        let is_field = |name: &str| strip_suffix_in_any_case(name, ".npz").is_some();
        let files = list_folder(&path, is_field).map_err(|error| match error.io_kind() {
            Some(io::ErrorKind::NotFound) => {
                let message = "the split's folder is missing: no such folder";
                Error::new(ErrorKind::Io, message).with_path(&path)
            }
            _ => error,
        })?;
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

    pub(crate) fn paths(&self) -> impl Iterator<Item = PathBuf> {
        self.files.iter().map(|file| self.path.join(&file.name))
    }

    /// A finding in the file of one field.
    pub(crate) fn finding(&self, kind: FindingKind, index: usize, message: &str) -> Finding {
        Finding::new(kind, &self.spec.name, message).in_file(self.name(index))
    }

    /// The path of a field's file. Opening anything else, such as a pipe, could block for ever.
    pub(crate) fn file(&self, index: usize) -> Result<PathBuf> {
        let file = &self.files[index];
        let path = self.path.join(&file.name);
        if !file.is_file && !path.metadata()?.is_file() {
            return Err(Error::malformed("not a regular file"));
        }
        Ok(path)
    }
}
