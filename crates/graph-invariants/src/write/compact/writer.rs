//! Writes a compact dataset, a batch of graphs at a time.

use std::collections::HashMap;
use std::mem;
use std::path::Path;

use core_tensor::io::{Tracker, Unit};
use core_tensor::support::{InFile, try_map};
use core_tensor::{Error, Result};

use super::block::{column_block, record_block};
use super::encode::{Base, encode};
use super::output::Output;
use super::plan::{Form, Planned, Planner, weight};
use super::prepare::{Losses, prepare};
use super::{ConvertOptions, ConvertReport};
use crate::Graph;
use crate::model::compact::manifest::Contents;

/// Each thread's share of a batch. Small batches stay in the processor's cache.
const BATCH_BYTES_PER_THREAD: usize = 4 << 20;
const BATCH_GRAPHS_PER_THREAD: usize = 4096;
const MAX_BATCH_BYTES: usize = 96 << 20;

/// Writes graphs of your own as a compact dataset, in bounded memory and on the current rayon pool.
///
/// The same graphs and options always give the same bytes. Nothing opens as a dataset before
/// [`finish`](Self::finish), and dropping the writer removes what it wrote.
///
/// ```
/// use graph_invariants::{CompactWriter, ConvertOptions, Dataset, Graph, Tensor};
///
/// # let scratch = tempfile::tempdir()?;
/// # let folder = scratch.path().join("graphs");
/// let mut writer = CompactWriter::create(&folder, &ConvertOptions::new())?;
/// for size in 1..=3 {
///     writer.push(Graph::new().with("x", Tensor::from(vec![0.5_f32; size])))?;
/// }
/// writer.finish()?;
/// assert_eq!(Dataset::open(&folder)?.get(2)?.num_nodes(), 3);
/// # Ok::<(), graph_invariants::Error>(())
/// ```
#[derive(Debug)]
pub struct CompactWriter {
    /// `None` after a failed write, so that a dataset with a gap cannot be finished.
    output: Option<Output>,
    options: ConvertOptions,
    cutoff: f64,
    tracker: Tracker,
    planner: Planner,
    /// The bases that the last batch had or used. Older ones are read back from the output.
    at_hand: HashMap<usize, Graph>,
    /// The graphs that were pushed since the last batch, and their size.
    pending: (usize, usize),
    contents: Contents,
    losses: Losses,
    tensor_bytes: u64,
}

impl CompactWriter {
    /// Starts a dataset in a folder that is new or empty. The example of [`CompactWriter`] shows
    /// the whole sequence.
    ///
    /// # Errors
    /// An option is invalid, or the folder is not empty or cannot be created.
    pub fn create(folder: impl AsRef<Path>, options: &ConvertOptions) -> crate::Result<Self> {
        Ok(Self::start(folder.as_ref(), options, None)?)
    }

    /// Adds a graph at the end of the dataset. It is not checked against any schema.
    ///
    /// # Errors
    /// The graph exceeds a limit, or has an attribute that cannot be stored and is not ignored. The
    /// graph is then left out, and you can go on pushing others.
    ///
    /// Writing fails, or the monitor cancels. The dataset can then not be finished.
    pub fn push(&mut self, graph: Graph) -> crate::Result<()> {
        let index = self.planner.len();
        let graph = prepare(graph, &self.options)
            .map_err(|error| error.context(format_args!("graph {index}")))?;
        self.pending = (self.pending.0 + 1, self.pending.1 + weight(&graph));
        self.add(graph);
        if batch_is_full(self.pending.0, self.pending.1) {
            self.write_planned(false)?;
        }
        Ok(())
    }

    /// Writes the remaining graphs and the manifest, waits until they are on the disk, and reports
    /// what was written.
    ///
    /// # Errors
    /// This or an earlier write failed.
    pub fn finish(mut self) -> crate::Result<ConvertReport> {
        self.write_planned(true)?;
        let version = self.options.format;
        let stored = if version == 1 {
            Contents::default()
        } else {
            self.contents.clone()
        };
        let shards = self.take_output()?.finish(self.cutoff, stored)?;
        Ok(ConvertReport {
            format: version,
            num_graphs: self.planner.len(),
            num_excluded: 0,
            num_shards: shards.len(),
            cutoff: self.cutoff,
            tensor_bytes: self.tensor_bytes,
            stored_bytes: shards.iter().map(|shard| shard.bytes).sum(),
            classes: self.contents.classes,
            warnings: self.losses.warnings(),
        })
    }

    pub(crate) fn start(
        folder: &Path,
        options: &ConvertOptions,
        total: Option<u64>,
    ) -> Result<Self> {
        let cutoff = options.checked_cutoff()?;
        let (version, shard_graphs) = (options.format, options.graphs_per_shard());
        Ok(Self {
            output: Some(Output::new(folder, version, shard_graphs).in_file(folder)?),
            options: options.clone(),
            cutoff,
            tracker: options.monitor.start(Unit::Items, total),
            planner: Planner::new(version, shard_graphs),
            at_hand: HashMap::new(),
            pending: (0, 0),
            contents: Contents::default(),
            losses: Losses::default(),
            tensor_bytes: 0,
        })
    }

    /// Writes graphs that went through [`prepare`]. How they are batched changes no byte.
    pub(crate) fn write_batch(&mut self, graphs: impl Iterator<Item = Graph>) -> Result<()> {
        graphs.for_each(|graph| self.add(graph));
        self.write_planned(false)
    }

    fn add(&mut self, graph: Graph) {
        self.contents.add(self.planner.len(), graph.outline());
        if self.options.format == 1 {
            self.losses.add(&graph);
        }
        self.tensor_bytes += graph.tensor_bytes() as u64;
        self.planner.push(graph);
    }

    fn write_planned(&mut self, is_end: bool) -> Result<()> {
        self.pending = (0, 0);
        let mut output = self.take_output()?;
        let planned = self.planner.take(is_end);
        self.keep_bases(&planned);
        let count: usize = planned.iter().map(|block| block.graphs.len()).sum();
        let blocks = try_map(planned, |block| -> Result<_> {
            Ok((self.encode(&block, &output)?, block.graphs.len()))
        })?;
        output.append(blocks)?;
        self.tracker.advance(count as u64)?;
        self.output = Some(output);
        Ok(())
    }

    fn take_output(&mut self) -> Result<Output> {
        let output = self.output.take();
        output.ok_or_else(|| Error::invalid_argument("an earlier write to this dataset failed"))
    }

    /// Keeps at hand the bases that these blocks use, unless they are on the disk only, and those
    /// that the next ones may use.
    fn keep_bases(&mut self, planned: &[Planned]) {
        let mut earlier = mem::take(&mut self.at_hand);
        let unwritten = |index: usize| {
            let place = planned
                .partition_point(|block| block.first <= index)
                .checked_sub(1)?;
            Some(planned[place].graphs[index - planned[place].first].clone())
        };
        for block in planned {
            let base = match block.form {
                Form::Record { base, .. } => base.unwrap_or(block.first),
                Form::Columns => continue,
            };
            let graph = unwritten(base).or_else(|| earlier.remove(&base));
            self.at_hand.extend(graph.map(|graph| (base, graph)));
        }
    }

    fn encode(&self, block: &Planned, output: &Output) -> Result<Vec<u8>> {
        let Form::Record { base, deflates } = block.form else {
            return column_block(block.first, &block.graphs);
        };
        let find = |index| {
            self.at_hand
                .get(&index)
                .cloned()
                .map_or_else(|| output.read_back(index), Ok)
        };
        let base_graph = base.map(find).transpose()?;
        let base = base
            .zip(base_graph.as_ref())
            .map(|(index, graph)| Base { index, graph });
        let record = encode(block.first, &block.graphs[0], base, self.cutoff)?;
        match self.options.format {
            1 => Ok(record),
            _ => record_block(block.first, &block.graphs[0], record, deflates),
        }
    }
}

pub(crate) fn batch_is_full(graphs: usize, bytes: usize) -> bool {
    let threads = rayon::current_num_threads();
    graphs >= threads * BATCH_GRAPHS_PER_THREAD
        || bytes >= MAX_BATCH_BYTES
        || (graphs >= threads && bytes >= threads * BATCH_BYTES_PER_THREAD)
}
