//! Writes a compact dataset, a batch of graphs at a time.

use std::collections::{BTreeSet, HashMap};
use std::mem;
use std::path::Path;

use core_tensor::io::{Tracker, Unit};
use core_tensor::support::InFile;
use core_tensor::{Error, Result};
use rayon::prelude::*;

use super::bases::{Bases, Family};
use super::encode::{Base, encode};
use super::output::Output;
use super::{ConvertOptions, ConvertReport};
use crate::model::{MAX_VALUE_DEPTH, check_graph_size, tensor_bytes};
use crate::{Attribute, Graph};

/// Each thread's share of a batch. Small batches stay in the processor's cache.
const BATCH_BYTES_PER_THREAD: usize = 4 << 20;
const BATCH_GRAPHS_PER_THREAD: usize = 128;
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
    cutoff: f64,
    ignored: BTreeSet<String>,
    tracker: Tracker,
    bases: Bases,
    /// The bases that the last batch had or used. Older ones are read back from the output.
    at_hand: HashMap<usize, Graph>,
    pending: Vec<Graph>,
    pending_bytes: usize,
    written: usize,
    tensor_bytes: u64,
}

impl CompactWriter {
    /// Starts a dataset in a folder that is new or empty.
    ///
    /// # Errors
    /// An option is impossible, or the folder is not empty or cannot be created.
    pub fn create(folder: impl AsRef<Path>, options: &ConvertOptions) -> crate::Result<Self> {
        Ok(Self::start(folder.as_ref(), options, None)?)
    }

    /// Adds a graph, sound or not.
    ///
    /// # Errors
    /// The graph passes a limit or has an attribute that cannot be stored and is not ignored; it is
    /// then left out, and the writer can go on. After a failure to write or a cancellation it
    /// cannot.
    pub fn push(&mut self, graph: Graph) -> crate::Result<()> {
        let index = self.written + self.pending.len();
        let graph = prepare(graph, &self.ignored)
            .map_err(|error| error.context(format_args!("graph {index}")))?;
        self.pending_bytes += graph.tensor_bytes();
        self.pending.push(graph);
        if batch_is_full(self.pending.len(), self.pending_bytes) {
            self.write_pending()?;
        }
        Ok(())
    }

    /// Completes the dataset, and waits until the disk has it.
    ///
    /// # Errors
    /// This or an earlier write failed.
    pub fn finish(mut self) -> crate::Result<ConvertReport> {
        self.write_pending()?;
        let shards = self.take_output()?.finish(self.cutoff)?;
        Ok(ConvertReport {
            num_graphs: self.written,
            num_shards: shards.len(),
            cutoff: self.cutoff,
            tensor_bytes: self.tensor_bytes,
            stored_bytes: shards.iter().map(|shard| shard.bytes).sum(),
        })
    }

    pub(crate) fn start(
        folder: &Path,
        options: &ConvertOptions,
        total: Option<u64>,
    ) -> Result<Self> {
        let cutoff = options.checked_cutoff()?;
        Ok(Self {
            output: Some(Output::new(folder, options.shard_graphs).in_file(folder)?),
            cutoff,
            ignored: options.ignored.clone(),
            tracker: options.monitor.start(Unit::Items, total),
            bases: Bases::default(),
            at_hand: HashMap::new(),
            pending: Vec::new(),
            pending_bytes: 0,
            written: 0,
            tensor_bytes: 0,
        })
    }

    /// Writes graphs that went through [`prepare`]. How they are batched changes no byte.
    pub(crate) fn write_batch(&mut self, graphs: &[Graph]) -> Result<()> {
        let mut output = self.take_output()?;
        let bases = self.choose_bases(graphs);
        let records: Vec<_> = (graphs, bases)
            .into_par_iter()
            .enumerate()
            .map(|(offset, (graph, base))| self.record(self.written + offset, graph, base, &output))
            .collect();
        output.append(records)?;

        self.written += graphs.len();
        self.tensor_bytes += graphs.iter().map(Graph::tensor_bytes).sum::<usize>() as u64;
        self.tracker.advance(graphs.len() as u64)?;
        self.output = Some(output);
        Ok(())
    }

    fn write_pending(&mut self) -> Result<()> {
        self.pending_bytes = 0;
        let graphs = mem::take(&mut self.pending);
        self.write_batch(&graphs)
    }

    fn take_output(&mut self) -> Result<Output> {
        let output = self.output.take();
        output.ok_or_else(|| Error::invalid_argument("an earlier write to this dataset failed"))
    }

    fn choose_bases(&mut self, graphs: &[Graph]) -> Vec<Option<usize>> {
        let mut earlier = mem::take(&mut self.at_hand);
        let choose = |(index, graph): (usize, &Graph)| {
            let base = self.bases.choose(index, Family::of(graph)?);
            self.at_hand.extend(match base {
                Some(base) => earlier.remove_entry(&base),
                None => Some((index, graph.clone())),
            });
            base
        };
        (self.written..).zip(graphs).map(choose).collect()
    }

    fn record(
        &self,
        index: usize,
        graph: &Graph,
        base: Option<usize>,
        output: &Output,
    ) -> Result<Vec<u8>> {
        let Some(base) = base else {
            return encode(index, graph, None, self.cutoff);
        };
        let base_graph = match self.at_hand.get(&base) {
            Some(graph) => graph,
            None => &output.read_back(base)?,
        };
        let base = Base {
            index: base,
            graph: base_graph,
        };
        encode(index, graph, Some(base), self.cutoff)
    }
}

pub(crate) fn batch_is_full(graphs: usize, bytes: usize) -> bool {
    let threads = rayon::current_num_threads();
    graphs >= threads * BATCH_GRAPHS_PER_THREAD
        || bytes >= MAX_BATCH_BYTES
        || (graphs >= threads && bytes >= threads * BATCH_BYTES_PER_THREAD)
}

/// Drops the ignored attributes, and refuses a graph that would not come back as it is.
pub(crate) fn prepare(mut graph: Graph, ignored: &BTreeSet<String>) -> Result<Graph> {
    if !ignored.is_empty() {
        let num_nodes = graph.num_nodes();
        for name in ignored {
            graph.remove(name);
        }
        if graph.num_nodes() != num_nodes {
            graph = graph.with_num_nodes(num_nodes);
        }
    }
    check_graph_size(graph.attributes().map(|(_, attribute)| {
        let tensor = attribute.as_tensor();
        tensor.map_or(0, |tensor| tensor_bytes(tensor.dtype(), tensor.shape()))
    }))?;
    for (name, attribute) in graph.attributes() {
        if let Some(cause) = why_unstorable(attribute) {
            return Err(Error::unsupported(format_args!(
                "attribute `{name}` cannot be stored ({cause}); ignore it to go on without it"
            )));
        }
    }
    Ok(graph)
}

fn why_unstorable(attribute: &Attribute) -> Option<String> {
    match attribute {
        Attribute::Tensor(tensor) => tensor.dtype().is_text().then(|| "an array of text".into()),
        Attribute::Value(value) => (!value.fits_depth(MAX_VALUE_DEPTH))
            .then(|| format!("it passes the limit of {MAX_VALUE_DEPTH} levels")),
        Attribute::Opaque(what) | Attribute::Undecoded(what) => Some(what.clone()),
    }
}
