//! Finds the scene files of a cache, and names their outputs.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use core_tensor::io::find_files;

use crate::error::in_file;
use crate::read::strip_suffix_in_any_case;
use crate::{Error, Result};

/// All the scene files that `paths` name or hold, sorted. No two have the same output.
pub(super) fn find_inputs(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    if paths.is_empty() {
        return Err(Error::invalid_argument("no scene files were given"));
    }
    let mut inputs = Vec::new();
    for path in paths {
        inputs.extend(in_file(path, || files_at(path))?);
    }
    inputs.sort_unstable();
    refuse_clashes(&inputs)?;
    Ok(inputs)
}

/// Where an input's cache file goes, which must not be the input itself.
pub(super) fn output_path(input: &Path, out: &Path) -> Result<PathBuf> {
    let output = out.join(output_name(input));
    let existing = fs::canonicalize(&output).ok();
    if existing.is_some() && existing == fs::canonicalize(input).ok() {
        let message = "this file would be replaced by its own cache file";
        return Err(Error::invalid_argument(message).with_path(input));
    }
    Ok(output)
}

fn output_name(input: &Path) -> String {
    let name = input.file_name().unwrap_or_default().to_string_lossy();
    let other_stem = input.file_stem().unwrap_or_default().to_string_lossy();
    format!("{}.npz", scene_stem(&name).unwrap_or(&other_stem))
}

fn files_at(path: &Path) -> Result<Vec<PathBuf>> {
    if !fs::metadata(path)?.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let files = find_files(path, |name| scene_stem(name).is_some())?;
    if files.is_empty() {
        let message = "the folder holds no .jsonl or .jsonl.gz files";
        return Err(core_tensor::Error::not_found(message).into());
    }
    Ok(files)
}

fn scene_stem(name: &str) -> Option<&str> {
    let name = strip_suffix_in_any_case(name, ".gz").unwrap_or(name);
    strip_suffix_in_any_case(name, ".jsonl")
}

fn refuse_clashes(inputs: &[PathBuf]) -> Result<()> {
    let mut owners = HashMap::with_capacity(inputs.len());
    for input in inputs {
        if let Some(earlier) = owners.insert(output_name(input), input) {
            let (earlier, name) = (earlier.display(), output_name(input));
            let message = format!("this file and {earlier} would both be written to {name}");
            return Err(Error::invalid_argument(message).with_path(input));
        }
    }
    Ok(())
}
