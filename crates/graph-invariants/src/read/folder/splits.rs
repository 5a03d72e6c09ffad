//! A folder whose files hold several graphs each.

use std::ops::Range;
use std::path::PathBuf;

use core_tensor::support::{InFile, Limit, try_map};
use core_tensor::torch::Checkpoint;
use core_tensor::{Result, escape_controls};

use super::{is_pickle, name_of, warnings_of};
use crate::Graph;
use crate::read::containers::has_graphs;
use crate::read::pt_file::PtFile;
use crate::read::source::{Reading, Source};

/// Each of them stays open.
const SPLIT_FILES: Limit = Limit::new(512, "files with several graphs in one folder");

#[derive(Debug)]
pub(super) struct SplitFiles {
    splits: Vec<SplitFile>,
    /// The files that were listed and hold no graph.
    others: Vec<PathBuf>,
    warnings: Vec<String>,
}

#[derive(Debug)]
struct SplitFile {
    path: PathBuf,
    first_graph: usize,
    file: PtFile,
}

impl SplitFiles {
    pub(super) fn open(paths: Vec<PathBuf>, warnings: Vec<String>) -> Result<Self> {
        SPLIT_FILES.check(paths.len())?;
        let is_alone = paths.len() == 1;
        let mut opened = Self {
            splits: Vec::new(),
            others: Vec::new(),
            warnings,
        };
        for path in paths {
            let checkpoint = Checkpoint::open(&path)?;
            // People pickle scalers and statistics beside their splits.
            if is_pickle(&name_of(&path)) && !has_graphs(checkpoint.root()).in_file(&path)? {
                let (name, found) = (name_of(&path), checkpoint.root().describe());
                let warning = format!("left out {name}, {found}, which holds no graph");
                opened.warnings.push(escape_controls(&warning).into_owned());
                opened.others.push(path);
                continue;
            }
            let name = path.file_stem().filter(|_| !is_alone);
            let name = name.map(|name| name.to_string_lossy().into_owned());
            let file = PtFile::new(checkpoint, name).in_file(&path)?;
            opened.warnings.extend(warnings_of(&path, &file));
            opened.splits.push(SplitFile {
                first_graph: opened.len(),
                path,
                file,
            });
        }
        Ok(opened)
    }

    fn split_of(&self, index: usize) -> &SplitFile {
        &self.splits[self
            .splits
            .partition_point(|split| split.first_graph <= index)
            - 1]
    }
}

impl Source for SplitFiles {
    fn len(&self) -> usize {
        self.splits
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
        try_map(&self.splits, |split| {
            split.file.verify_shared().in_file(&split.path)
        })
        .map(drop)
    }

    fn fingerprint(&self) -> Result<u64> {
        let mut digest = crc32fast::Hasher::new();
        for split in &self.splits {
            digest.update(&split.file.fingerprint()?.to_le_bytes());
        }
        Ok(digest.finalize().into())
    }

    fn files(&self) -> Vec<PathBuf> {
        let splits = self.splits.iter().map(|split| &split.path);
        splits.chain(&self.others).cloned().collect()
    }

    fn warnings(&self) -> &[String] {
        &self.warnings
    }
}
