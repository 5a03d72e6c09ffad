//! Finds the scene files of a cache, and names their cache files.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use core_tensor::support::{InFile, search_folder, strip_suffix_in_any_case};
use core_tensor::{Error, Result};

/// All the scene files that some paths name or hold.
#[derive(Debug, Default)]
pub(crate) struct SceneFiles {
    /// Sorted. No two have the same cache file.
    pub(crate) files: Vec<PathBuf>,
    pub(crate) warnings: Vec<String>,
}

impl SceneFiles {
    pub(crate) fn find(paths: &[PathBuf]) -> Result<Self> {
        if paths.is_empty() {
            return Err(Error::invalid_argument("no scene files were given"));
        }
        let mut found = Self::default();
        for path in paths {
            found.add(path).in_file(path)?;
        }
        found.files.sort_unstable();
        refuse_clashes(&found.files)?;
        Ok(found)
    }

    fn add(&mut self, path: &Path) -> Result<()> {
        if !fs::metadata(path)?.is_dir() {
            self.files.push(path.to_owned());
            return Ok(());
        }
        let found = search_folder(path, is_scene_name)?;
        if found.files.is_empty() {
            let message = "the folder holds no .jsonl or .jsonl.gz files";
            return Err(Error::not_found(message));
        }
        self.files.extend(found.files);
        self.warnings.extend(found.warnings);
        Ok(())
    }
}

/// `STEM.npz`, with the very bytes of a stem that is not UTF-8.
pub(crate) fn cache_name(input: &Path) -> OsString {
    let name = Path::new(input.file_name().unwrap_or_default());
    let stem = Path::new(name.file_stem().unwrap_or_default());
    let is_gzipped_scene = strip_suffix_in_any_case(&name.to_string_lossy(), ".jsonl.gz").is_some();
    let mut name = match stem.file_stem() {
        Some(inner) if is_gzipped_scene => inner.to_owned(),
        _ => stem.into(),
    };
    name.push(".npz");
    name
}

fn is_scene_name(name: &str) -> bool {
    let name = strip_suffix_in_any_case(name, ".gz").unwrap_or(name);
    strip_suffix_in_any_case(name, ".jsonl").is_some()
}

fn refuse_clashes(inputs: &[PathBuf]) -> Result<()> {
    let mut owners = HashMap::with_capacity(inputs.len());
    for input in inputs {
        if let Some(earlier) = owners.insert(cache_name(input), input) {
            let (earlier, name) = (earlier.display(), cache_name(input));
            let name = name.display();
            let message = format!("this file and {earlier} would both be written to {name}");
            return Err(Error::invalid_argument(message).with_path(input));
        }
    }
    Ok(())
}
