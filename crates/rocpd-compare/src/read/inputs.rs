//! The files that some paths stand for.

use std::path::{Path, PathBuf};

use core_tensor::support::{Found, InFile, file_id, search_folder};
use core_tensor::{Error, Result};
use foldhash::HashMap;

use crate::Format;

/// A folder stands for its files of the first of these kinds that it has.
const PREFERENCE: [Format; 3] = [Format::Database, Format::Json, Format::Csv];

/// The files of one side, each once.
pub(super) struct Inputs {
    pub(super) given: Vec<PathBuf>,
    pub(super) files: Vec<Input>,
    pub(super) warnings: Vec<String>,
}

pub(super) struct Input {
    pub(super) path: PathBuf,
    /// `None` for a pipe.
    pub(super) size: Option<u64>,
}

impl Inputs {
    pub(super) fn find(given: Vec<PathBuf>) -> Result<Self> {
        if given.is_empty() {
            return Err(Error::invalid_argument("no file or folder was given"));
        }
        let (mut paths, mut warnings) = (Vec::new(), Vec::new());
        for path in &given {
            if path.is_dir() {
                let found = files_below(path, &PREFERENCE)?;
                paths.extend(found.files);
                warnings.extend(found.warnings);
            } else {
                paths.push(path.clone());
            }
        }
        Self::new(given, paths, warnings)
    }

    pub(super) fn find_below(folder: &Path, format: Format) -> Result<Self> {
        if folder.is_file() {
            let message = "expected a folder with JSON files and databases, or a second side";
            return Err(Error::invalid_argument(message).with_path(folder));
        }
        let found = files_below(folder, &[format])?;
        Self::new(vec![folder.to_owned()], found.files, found.warnings)
    }

    fn new(given: Vec<PathBuf>, paths: Vec<PathBuf>, warnings: Vec<String>) -> Result<Self> {
        let mut seen = HashMap::default();
        let mut files = Vec::new();
        for path in paths {
            let metadata = path.metadata().in_file(&path)?;
            if let Some(earlier) = seen.insert(file_id(&path).in_file(&path)?, path.clone()) {
                let message = format!("the same file is given twice (as {})", earlier.display());
                return Err(Error::invalid_argument(message).with_path(path));
            }
            let size = metadata.is_file().then_some(metadata.len());
            files.push(Input { path, size });
        }
        Ok(Self {
            given,
            files,
            warnings,
        })
    }

    pub(super) fn size(&self) -> Option<u64> {
        self.files.iter().map(|input| input.size).sum()
    }
}

fn files_below(folder: &Path, kinds: &[Format]) -> Result<Found> {
    for &kind in kinds {
        let found = search_folder(folder, |name| {
            let name = name.to_ascii_lowercase();
            let name = name.strip_suffix(".gz").unwrap_or(&name);
            name.ends_with(ending(kind))
        })?;
        if !found.files.is_empty() {
            return Ok(found);
        }
    }
    let endings: Vec<_> = kinds.iter().map(|&kind| ending(kind)).collect();
    let message = format!("the folder holds no *{} file", endings.join(" or *"));
    Err(Error::not_found(message).with_path(folder))
}

fn ending(format: Format) -> &'static str {
    match format {
        Format::Database => ".db",
        Format::Json => "results.json",
        Format::Csv => "kernel_trace.csv",
    }
}
