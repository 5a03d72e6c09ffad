//! One type over every form of dataset.

use std::io::{Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use core_tensor::Error;
use core_tensor::support::{InFile, is_same_file, refuse_to_overwrite};
use core_tensor::torch::Checkpoint;

use super::Reading;
use super::compact::{CompactReader, is_manifest};
use super::folder::PtFolder;
use super::pt_file::PtFile;
use crate::model::compact::manifest::MANIFEST_NAME;
use crate::{Graph, Result};

/// Graphs that are read by index, on demand, from any number of threads.
///
/// Opening reads no tensor data and runs nothing from the file. Clones share the open files.
#[derive(Clone, Debug)]
pub struct Dataset {
    source: Arc<Source>,
    path: Option<PathBuf>,
}

#[derive(Debug)]
enum Source {
    Compact(CompactReader),
    File(PtFile),
    Folder(PtFolder),
    Memory(Vec<Graph>),
}

impl Dataset {
    /// Opens any of these:
    ///
    /// - a compact folder, or its `manifest.json`;
    /// - a `.pt` file with one graph, a list or tuple of graphs, or the collated `(data, slices)`
    ///   of an `InMemoryDataset`. A graph is a `Data` of PyG 1 or 2, a subclass, or a dict;
    /// - a folder with one graph per `.pt` file, taken in natural order (`data_9.pt` before
    ///   `data_10.pt`), without `pre_filter.pt` and `pre_transform.pt`.
    ///
    /// # Errors
    /// The path cannot be read, holds something other than graphs, or is damaged. A compact
    /// dataset fails here if a shard is missing or has the wrong size.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Ok(Self {
            source: Arc::new(Source::open(path).in_file(path)?),
            path: Some(path.to_owned()),
        })
    }

    /// Reads the contents of a `.pt` file.
    ///
    /// # Errors
    /// The contents cannot be read, hold something other than graphs, or are damaged.
    pub fn from_reader(reader: impl Read + Seek + Send + 'static) -> Result<Self> {
        let file = PtFile::new(Checkpoint::from_reader(reader)?)?;
        Ok(Self::without_path(Source::File(file)))
    }

    /// Graphs that are in memory already.
    pub fn from_graphs(graphs: impl IntoIterator<Item = Graph>) -> Self {
        Self::without_path(Source::Memory(graphs.into_iter().collect()))
    }

    /// The number of graphs.
    pub fn len(&self) -> usize {
        match &*self.source {
            Source::Compact(compact) => compact.len(),
            Source::File(file) => file.len(),
            Source::Folder(folder) => folder.len(),
            Source::Memory(graphs) => graphs.len(),
        }
    }

    /// Whether there are no graphs.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The cutoff that a compact dataset records.
    pub fn cutoff(&self) -> Option<f64> {
        match &*self.source {
            Source::Compact(compact) => Some(compact.cutoff()),
            _ => None,
        }
    }

    /// The path that was opened.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// Whether `path` leads to one of the dataset's own files, which output must not replace.
    pub fn has_file(&self, path: impl AsRef<Path>) -> bool {
        self.files().iter().any(|file| is_same_file(&path, file))
    }

    /// Refuses an output file that would replace one of the dataset's own files.
    ///
    /// # Errors
    /// `output` leads to such a file, by any name or link.
    pub fn check_output(&self, output: impl AsRef<Path>) -> Result<()> {
        Ok(refuse_to_overwrite(output, self.files())?)
    }

    /// Reads one graph.
    ///
    /// # Errors
    /// `index` is out of range, or the graph's bytes are unreadable, damaged or past a limit.
    pub fn get(&self, index: usize) -> Result<Graph> {
        Ok(self.read(index, Reading::default())?)
    }

    /// Reads every graph in turn.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Result<Graph>> {
        (0..self.len()).map(|index| self.get(index))
    }

    pub(crate) fn read(&self, index: usize, reading: Reading<'_>) -> core_tensor::Result<Graph> {
        let graph = match &*self.source {
            _ if index >= self.len() => Err(Error::invalid_argument(format_args!(
                "the index is out of range for {} graphs",
                self.len()
            ))),
            Source::Compact(compact) => compact.read(index),
            Source::File(file) => file.read(index, reading),
            Source::Folder(folder) => folder.read(index, reading),
            Source::Memory(graphs) => Ok(graphs[index].clone()),
        };
        graph.map_err(|error| self.locate(error, index))
    }

    /// Names this dataset and one of its graphs in an error.
    pub(crate) fn locate(&self, error: Error, index: usize) -> Error {
        self.name_in(error.context(format_args!("graph {index}")))
    }

    pub(crate) fn name_in(&self, error: Error) -> Error {
        match &self.path {
            Some(path) => error.with_path(path),
            None => error,
        }
    }

    /// A digest by which separate jobs can tell that they read the same data.
    pub(crate) fn fingerprint(&self) -> core_tensor::Result<String> {
        let digest = match &*self.source {
            Source::Compact(compact) => Ok(compact.fingerprint().into()),
            Source::File(file) => file.fingerprint(),
            Source::Folder(folder) => folder.fingerprint().map(u64::from),
            Source::Memory(graphs) => Ok(digest_of(graphs).into()),
        };
        let digest: u64 = digest.map_err(|error| self.name_in(error))?;
        Ok(format!("{digest:08x}"))
    }

    fn files(&self) -> Vec<PathBuf> {
        match &*self.source {
            Source::Compact(compact) => compact.files(),
            Source::Folder(folder) => folder.files().to_vec(),
            _ => Vec::from_iter(self.path.clone()),
        }
    }

    fn without_path(source: Source) -> Self {
        Self {
            source: Arc::new(source),
            path: None,
        }
    }
}

impl Source {
    fn open(path: &Path) -> core_tensor::Result<Self> {
        if path.is_dir() {
            let manifest = path.join(MANIFEST_NAME);
            return match manifest.symlink_metadata() {
                Ok(_) => CompactReader::open(&manifest).map(Self::Compact),
                Err(_) => PtFolder::open(path).map(Self::Folder),
            };
        }
        if is_manifest(path) {
            return CompactReader::open(path).map(Self::Compact);
        }
        PtFile::new(Checkpoint::open(path)?).map(Self::File)
    }
}

fn digest_of(graphs: &[Graph]) -> u32 {
    let mut digest = crc32fast::Hasher::new();
    for (name, attribute) in graphs.iter().flat_map(Graph::attributes) {
        digest.update(name.as_bytes());
        match attribute.as_tensor() {
            Some(tensor) => digest.update(&tensor.bytes()),
            None => digest.update(format!("{attribute:?}").as_bytes()),
        }
    }
    digest.finalize()
}
