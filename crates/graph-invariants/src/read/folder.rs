//! A folder with one graph per `.pt` file, as PyG's `Dataset` writes it.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use core_tensor::support::{InFile, list_folder, natural_key};
use core_tensor::torch::Checkpoint;
use core_tensor::{Error, Result};

use super::Reading;
use super::pt_file::PtFile;
use crate::Graph;

/// PyG stores these beside the graphs.
const NOT_GRAPHS: [&str; 2] = ["pre_filter.pt", "pre_transform.pt"];

#[derive(Debug)]
pub(super) struct PtFolder {
    files: Vec<PathBuf>,
}

impl PtFolder {
    pub(super) fn open(folder: &Path) -> Result<Self> {
        let listed = list_folder(folder, is_graph_file)?;
        let mut files: Vec<_> = listed.iter().map(|file| folder.join(&file.name)).collect();
        // The sort is stable, so `01.pt` stays before `1.pt`.
        files.sort_by_cached_key(|path| natural_key(file_name(path)));

        let Some(first) = files.first() else {
            return Err(Error::not_found(
                "found no graphs: the folder has neither a manifest.json nor .pt files",
            ));
        };
        open_one(first)?;
        Ok(Self { files })
    }

    pub(super) fn len(&self) -> usize {
        self.files.len()
    }

    pub(super) fn files(&self) -> &[PathBuf] {
        &self.files
    }

    pub(super) fn read(&self, index: usize, reading: Reading<'_>) -> Result<Graph> {
        let path = &self.files[index];
        open_one(path)?.read(0, reading).in_file(path)
    }

    /// Covers names, sizes and times: opening each file would have every job read the whole folder.
    pub(super) fn fingerprint(&self) -> Result<u32> {
        let mut digest = crc32fast::Hasher::new();
        for path in &self.files {
            let metadata = fs::metadata(path).in_file(path)?;
            let modified = metadata.modified()?.duration_since(UNIX_EPOCH);
            digest.update(file_name(path));
            digest.update(&metadata.len().to_le_bytes());
            digest.update(&modified.unwrap_or_default().as_secs().to_le_bytes());
        }
        Ok(digest.finalize())
    }
}

fn open_one(path: &Path) -> Result<PtFile> {
    let file = Checkpoint::open(path).and_then(PtFile::new).in_file(path)?;
    match file.len() {
        1 => Ok(file),
        count => Err(Error::malformed(format_args!(
            "found {count} graphs, but the files of a folder must hold one each; \
             open this file itself instead of its folder"
        ))
        .with_path(path)),
    }
}

fn is_graph_file(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    name.ends_with(".pt") && !NOT_GRAPHS.contains(&name.as_str())
}

fn file_name(path: &Path) -> &[u8] {
    path.file_name().unwrap_or_default().as_encoded_bytes()
}
