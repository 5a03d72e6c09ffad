//! One type over every form of dataset.

use std::io::{Read, Seek};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use core_tensor::Error;
use core_tensor::support::{InFile, is_same_file, refuse_to_overwrite};
use core_tensor::torch::Checkpoint;

use super::compact::{CompactReader, is_manifest};
use super::folder::open_folder;
use super::pt_file::PtFile;
use super::source::{Reading, Source};
use crate::model::compact::manifest::MANIFEST_NAME;
use crate::{Graph, Result};

/// Graphs that are read by index, on demand, from any number of threads.
///
/// Opening keeps no tensor data and runs nothing from the file. Clones share the open files.
///
/// Get one from [`open`](Self::open), [`from_reader`](Self::from_reader) or
/// [`from_graphs`](Self::from_graphs), which have examples.
#[derive(Clone, Debug)]
pub struct Dataset {
    source: Arc<dyn Source>,
    path: Option<PathBuf>,
}

impl Dataset {
    /// Opens a dataset. The path may lead to any of these:
    ///
    /// - a compact folder, or its `manifest.json`;
    /// - a `.pt` file with one graph, a list of graphs or of `(graph, label)` pairs, the collated
    ///   `(data, slices)` of an `InMemoryDataset`, or such a dataset itself, a `Subset` or a
    ///   `DataLoader` of one;
    /// - a `.pt` file with a dict or tuple of those, whose keys become the graphs'
    ///   [splits](Graph::split);
    /// - a folder with one graph per `.pt` file, or with one split per file. They are taken in
    ///   natural order (`data_9.pt` before `data_10.pt`), without `pre_filter.pt` and
    ///   `pre_transform.pt`;
    /// - a dataset's root, whose folder `processed` is such a folder.
    ///
    /// A file of `pickle.dump` is read like a `.pt` file. A folder's `.pkl` and `.pickle` files are
    /// read only if it has no `.pt` file.
    ///
    /// A graph is a `Data` of PyG 1 or 2, a `HeteroData`, a subclass, or a dict.
    ///
    /// ```
    /// let dataset = graph_invariants::Dataset::open("tests/fixtures/everyday/splits.pt")?;
    /// let last = dataset.get(dataset.len() - 1)?;
    /// assert_eq!((last.split(), last.num_nodes()), (Some("test"), 5));
    /// # Ok::<(), graph_invariants::Error>(())
    /// ```
    ///
    /// # Errors
    /// The path cannot be read, holds something other than graphs, or is damaged. A compact
    /// dataset fails here if a shard is missing or has the wrong size.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Ok(Self {
            source: open_source(path).in_file(path)?,
            path: Some(path.to_owned()),
        })
    }

    /// Opens the contents of a `.pt` file or a pickle from any source that can seek.
    ///
    /// ```
    /// use graph_invariants::Dataset;
    ///
    /// let bytes = std::fs::read("tests/fixtures/list.pt")?;
    /// assert_eq!(Dataset::from_reader(std::io::Cursor::new(bytes))?.len(), 3);
    /// # Ok::<(), graph_invariants::Error>(())
    /// ```
    ///
    /// # Errors
    /// The contents cannot be read, hold something other than graphs, or are damaged.
    pub fn from_reader(reader: impl Read + Seek + Send + 'static) -> Result<Self> {
        Ok(Self::without_path(PtFile::new(
            Checkpoint::from_reader(reader)?,
            None,
        )?))
    }

    /// Creates a dataset of graphs that are in memory already.
    ///
    /// ```
    /// use graph_invariants::{Dataset, Graph};
    ///
    /// let dataset = Dataset::from_graphs((1..=3).map(|size| Graph::new().with_num_nodes(size)));
    /// assert_eq!(dataset.get(2)?.num_nodes(), 3);
    /// # Ok::<(), graph_invariants::Error>(())
    /// ```
    pub fn from_graphs(graphs: impl IntoIterator<Item = Graph>) -> Self {
        Self::without_path(Vec::from_iter(graphs))
    }

    /// Returns the number of graphs.
    pub fn len(&self) -> usize {
        self.source.len()
    }

    /// Returns whether there are no graphs.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Returns the cutoff that a compact dataset records.
    pub fn cutoff(&self) -> Option<f64> {
        self.source.cutoff()
    }

    /// Returns a sentence for each thing in the dataset's files that is not a graph, and was left
    /// out.
    pub fn warnings(&self) -> &[String] {
        self.source.warnings()
    }

    /// Returns the path that was opened.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// Returns whether `path` leads to one of the dataset's own files.
    pub fn has_file(&self, path: impl AsRef<Path>) -> bool {
        self.files().iter().any(|file| is_same_file(&path, file))
    }

    /// Fails if writing to `output` would replace one of the dataset's own files.
    ///
    /// ```
    /// use graph_invariants::Dataset;
    ///
    /// let dataset = Dataset::open("tests/fixtures/v1/docking")?;
    /// assert!(dataset.check_output("tests/fixtures/v1/docking/manifest.json").is_err());
    /// assert!(dataset.check_output("report.json").is_ok());
    /// # Ok::<(), graph_invariants::Error>(())
    /// ```
    ///
    /// # Errors
    /// `output` leads to such a file, by any name or link.
    pub fn check_output(&self, output: impl AsRef<Path>) -> Result<()> {
        Ok(refuse_to_overwrite(output, self.files())?)
    }

    /// Reads the graph at `index`, counted from 0.
    ///
    /// ```
    /// use graph_invariants::Dataset;
    ///
    /// let graph = Dataset::open("tests/fixtures/list.pt")?.get(1)?;
    /// assert_eq!(graph.tensor("pos").unwrap().shape(), [8, 3]);
    /// # Ok::<(), graph_invariants::Error>(())
    /// ```
    ///
    /// # Errors
    /// `index` is out of range, or the graph cannot be read, is damaged or exceeds a limit.
    pub fn get(&self, index: usize) -> Result<Graph> {
        let graph = self.view(index)?;
        if self.source.shares_memory(index) {
            return Ok(graph.detached()?);
        }
        Ok(graph)
    }

    /// One graph, which may keep the memory of its neighbours alive.
    pub(crate) fn view(&self, index: usize) -> core_tensor::Result<Graph> {
        let wanted = index..index.saturating_add(1);
        Ok(self.read(wanted, Reading::default())?.swap_remove(0))
    }

    /// The first of the `wanted` graphs, and any that follow it in its run.
    pub(super) fn read(
        &self,
        wanted: Range<usize>,
        reading: Reading<'_>,
    ) -> core_tensor::Result<Vec<Graph>> {
        let (index, len) = (wanted.start, self.len());
        let graphs = if index < len {
            self.source.read(index..wanted.end.min(len), reading)
        } else {
            Err(Error::invalid_argument(format_args!(
                "the index is out of range for {len} graphs"
            )))
        };
        graphs.map_err(|error| self.locate(error, index))
    }

    /// The end of the graphs from `index` on that are best read together.
    pub(crate) fn run_end(&self, index: usize) -> usize {
        self.source.run_end(index)
    }

    /// To be called before all graphs are read thoroughly.
    pub(crate) fn verify_shared(&self) -> core_tensor::Result<()> {
        self.source
            .verify_shared()
            .map_err(|error| self.name_in(error))
    }

    /// The name of the file that holds this graph and no other, so that its damage harms no other.
    pub(crate) fn own_file(&self, index: usize) -> Option<String> {
        self.source.own_file(index)
    }

    /// The path without links, for a report.
    pub(crate) fn resolved_path(&self) -> Option<String> {
        let path = self.path()?;
        let resolved = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        Some(resolved.to_string_lossy().into_owned())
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
        let digest = self
            .source
            .fingerprint()
            .map_err(|error| self.name_in(error))?;
        Ok(format!("{digest:08x}"))
    }

    fn files(&self) -> Vec<PathBuf> {
        self.source
            .files()
            .into_iter()
            .chain(self.path.clone())
            .collect()
    }

    fn without_path(source: impl Source + 'static) -> Self {
        Self {
            source: Arc::new(source),
            path: None,
        }
    }
}

fn open_source(path: &Path) -> core_tensor::Result<Arc<dyn Source>> {
    if path.is_dir() {
        let manifest = path.join(MANIFEST_NAME);
        return match manifest.symlink_metadata() {
            Ok(_) => Ok(Arc::new(CompactReader::open(&manifest)?)),
            Err(_) => open_folder(path),
        };
    }
    if is_manifest(path) {
        return Ok(Arc::new(CompactReader::open(path)?));
    }
    Ok(Arc::new(PtFile::new(Checkpoint::open(path)?, None)?))
}
