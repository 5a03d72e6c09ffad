//! The names of scene files, and of the cache files that are made of them.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::ffi::OsString;
use std::path::Path;

use core_tensor::support::strip_suffix_in_any_case;
use core_tensor::{Error, Result};

/// The cache files that are spoken for, each with the input that it comes from.
#[derive(Debug, Default)]
pub(crate) struct CacheNames<'a>(HashMap<OsString, &'a Path>);

impl<'a> CacheNames<'a> {
    /// Takes the name for `scene`, which is `input` itself or a file in that archive.
    pub(crate) fn claim(&mut self, scene: &Path, input: &'a Path) -> Result<()> {
        match self.0.entry(cache_name(scene)) {
            Entry::Vacant(free) => {
                free.insert(input);
                Ok(())
            }
            Entry::Occupied(taken) => {
                let (name, earlier) = (taken.key().display(), taken.get().display());
                let message =
                    format!("this scene and one from {earlier} would both be written to {name}");
                Err(Error::invalid_argument(message).with_path(scene))
            }
        }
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

pub(super) fn is_scene_name(name: &str) -> bool {
    let name = strip_suffix_in_any_case(name, ".gz").unwrap_or(name);
    strip_suffix_in_any_case(name, ".jsonl").is_some()
}
