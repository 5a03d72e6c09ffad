//! A folder of `.pt` files: one for each graph, as PyG's `Dataset` writes it, or one for each split.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::UNIX_EPOCH;

use core_tensor::support::{InFile, Limit, list_folder, natural_key, try_map};
use core_tensor::torch::Checkpoint;
use core_tensor::{Error, Result};

use super::pt_file::PtFile;
use super::source::{Reading, Source};
use crate::Graph;

/// PyG stores these beside the graphs.
const NOT_GRAPHS: [&str; 2] = ["pre_filter.pt", "pre_transform.pt"];
/// Each of them stays open.
const SPLIT_FILES: Limit = Limit::new(512, "files with several graphs in one folder");

#[derive(Debug)]
struct GraphFiles {
    files: Vec<PathBuf>,
    /// Those of the first file, which stands for all.
    warnings: Vec<String>,
}

#[derive(Debug)]
struct SplitFiles(Vec<SplitFile>);

#[derive(Debug)]
struct SplitFile {
    path: PathBuf,
    first_graph: usize,
    file: PtFile,
}

/// Opens a folder, or else its `processed`.
pub(super) fn open_folder(folder: &Path) -> Result<Arc<dyn Source>> {
    let processed = folder.join("processed");
    match open_files(folder) {
        Err(_) if processed.is_dir() => open_files(&processed),
        opened => opened,
    }
}

/// The first file that opens tells what kind of folder this is.
fn open_files(folder: &Path) -> Result<Arc<dyn Source>> {
    let listed = list_folder(folder, is_graph_file)?;
    let mut files: Vec<_> = listed.iter().map(|file| folder.join(&file.name)).collect();
    // The sort is stable, so `01.pt` stays before `1.pt`.
    files.sort_by_cached_key(|path| natural_key(file_name(path)));

    let mut first_error = None;
    for path in &files {
        match open(path, None) {
            Ok(file) if file.len() == 1 => {
                let warnings = warnings_of(path, &file).collect();
                return Ok(Arc::new(GraphFiles { files, warnings }));
            }
            Ok(_) => return Ok(Arc::new(SplitFiles::open(files)?)),
            Err(error) => first_error = first_error.or(Some(error)),
        }
    }
    let cause = "found no graphs: the folder has neither a manifest.json nor .pt files";
    Err(first_error.unwrap_or_else(|| Error::not_found(cause).with_path(folder)))
}

impl Source for GraphFiles {
    fn len(&self) -> usize {
        self.files.len()
    }

    fn read(&self, wanted: Range<usize>, reading: Reading<'_>) -> Result<Vec<Graph>> {
        let path = &self.files[wanted.start];
        let file = open(path, None)?;
        if file.len() != 1 {
            let error = Error::malformed(format_args!(
                "found {} graphs, but the other files of the folder hold one each; \
                 open this file itself instead of its folder",
                file.len()
            ));
            return Err(error.with_path(path));
        }
        let graph = file.read(0..1, reading).in_file(path)?.swap_remove(0);
        Ok(vec![graph.with_source(self.own_file(wanted.start))])
    }

    /// Covers names, sizes and times: opening each file would have every job read the whole folder.
    fn fingerprint(&self) -> Result<u64> {
        let mut digest = crc32fast::Hasher::new();
        for path in &self.files {
            digest.update(file_name(path));
            // A link to nowhere is reported when its graph is read.
            if let Ok(metadata) = fs::metadata(path) {
                let modified = metadata.modified()?.duration_since(UNIX_EPOCH);
                digest.update(&metadata.len().to_le_bytes());
                digest.update(&modified.unwrap_or_default().as_secs().to_le_bytes());
            }
        }
        Ok(digest.finalize().into())
    }

    fn files(&self) -> Vec<PathBuf> {
        self.files.clone()
    }

    fn own_file(&self, index: usize) -> Option<String> {
        Some(String::from_utf8_lossy(file_name(self.files.get(index)?)).into_owned())
    }

    fn warnings(&self) -> Vec<String> {
        self.warnings.clone()
    }
}

impl SplitFiles {
    fn open(paths: Vec<PathBuf>) -> Result<Self> {
        SPLIT_FILES.check(paths.len())?;
        let is_alone = paths.len() == 1;
        let mut splits = Self(Vec::new());
        for path in paths {
            let name = path.file_stem().filter(|_| !is_alone);
            let file = open(&path, name.map(|name| name.to_string_lossy().into_owned()))?;
            let first_graph = splits.len();
            splits.0.push(SplitFile {
                path,
                first_graph,
                file,
            });
        }
        Ok(splits)
    }

    fn split_of(&self, index: usize) -> &SplitFile {
        &self.0[self.0.partition_point(|split| split.first_graph <= index) - 1]
    }
}

impl Source for SplitFiles {
    fn len(&self) -> usize {
        self.0
            .last()
            .map_or(0, |last| last.first_graph + last.file.len())
    }

    fn run_end(&self, index: usize) -> usize {
        let split = self.split_of(index);
        split.first_graph + split.file.run_end(index - split.first_graph)
    }

    fn read(&self, wanted: Range<usize>, reading: Reading<'_>) -> Result<Vec<Graph>> {
        let split = self.split_of(wanted.start);
        let own = wanted.start - split.first_graph..wanted.end - split.first_graph;
        split.file.read(own, reading).in_file(&split.path)
    }

    fn verify_shared(&self) -> Result<()> {
        try_map(&self.0, |split| {
            split.file.verify_shared().in_file(&split.path)
        })
        .map(drop)
    }

    fn fingerprint(&self) -> Result<u64> {
        let mut digest = crc32fast::Hasher::new();
        for split in &self.0 {
            digest.update(&split.file.fingerprint()?.to_le_bytes());
        }
        Ok(digest.finalize().into())
    }

    fn files(&self) -> Vec<PathBuf> {
        self.0.iter().map(|split| split.path.clone()).collect()
    }

    fn warnings(&self) -> Vec<String> {
        let splits = self.0.iter();
        splits
            .flat_map(|split| warnings_of(&split.path, &split.file))
            .collect()
    }
}

fn open(path: &Path, split: Option<String>) -> Result<PtFile> {
    Checkpoint::open(path)
        .and_then(|file| PtFile::new(file, split))
        .in_file(path)
}

fn warnings_of(path: &Path, file: &PtFile) -> impl Iterator<Item = String> {
    let name = String::from_utf8_lossy(file_name(path));
    file.warnings()
        .into_iter()
        .map(move |warning| format!("{name}: {warning}"))
}

fn is_graph_file(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    name.ends_with(".pt") && !NOT_GRAPHS.contains(&name.as_str())
}

fn file_name(path: &Path) -> &[u8] {
    path.file_name().unwrap_or_default().as_encoded_bytes()
}
