//! One epoch of batches, in a seeded order.

use std::collections::BTreeSet;

use core_tensor::random::TorchGenerator;
use core_tensor::support::{require_positive, try_map, words};
use core_tensor::{Error, Result};

use super::Batch;
use crate::Dataset;

/// The settings of [`batches`]: the batch size, and which graphs to take in which order.
///
/// ```
/// use graph_invariants::{BatchOptions, Dataset, Graph, batches};
///
/// let dataset = Dataset::from_graphs(vec![Graph::new().with_num_nodes(2); 200]);
/// let epoch = 3;
/// let options = BatchOptions::new(32).indices(0..150).shuffle(42 + epoch).drop_last(true);
/// assert_eq!(batches(&dataset, &options)?.len(), 4);
/// # Ok::<(), graph_invariants::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct BatchOptions {
    batch_size: usize,
    indices: Option<Vec<usize>>,
    seed: Option<u64>,
    drops_last: bool,
    ignored: BTreeSet<String>,
    ignores_class: bool,
}

impl BatchOptions {
    /// Creates options that take every graph in order, `batch_size` at a time. The last batch may
    /// be shorter.
    pub fn new(batch_size: usize) -> Self {
        Self {
            batch_size,
            indices: None,
            seed: None,
            drops_last: false,
            ignored: BTreeSet::new(),
            ignores_class: false,
        }
    }

    /// Takes only these graphs, such as those of the training split. By default all are taken.
    #[must_use]
    pub fn indices(mut self, indices: impl IntoIterator<Item = usize>) -> Self {
        self.indices = Some(indices.into_iter().collect());
        self
    }

    /// Shuffles the graphs into the order of `torch.randperm` after `torch.manual_seed(seed)`. Give
    /// each epoch a seed of its own. By default the graphs are not shuffled.
    #[must_use]
    pub fn shuffle(mut self, seed: u64) -> Self {
        self.seed = Some(seed);
        self
    }

    /// Sets whether a last batch that is shorter than the others is left out. The default is
    /// `false`.
    #[must_use]
    pub fn drop_last(mut self, drop_last: bool) -> Self {
        self.drops_last = drop_last;
        self
    }

    /// Adds attributes to leave out of the batches. By default none is left out.
    #[must_use]
    pub fn ignore(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.ignored.extend(names.into_iter().map(Into::into));
        self
    }

    /// Sets whether a subclass is batched as plain `Data`. That is right only if it overrides
    /// neither `__inc__` nor `__cat_dim__`. The default is `false`, which refuses a subclass.
    #[must_use]
    pub fn ignore_class(mut self, ignore_class: bool) -> Self {
        self.ignores_class = ignore_class;
        self
    }
}

/// The iterator that [`batches`] returns. Each batch is read when it is asked for, on the current
/// rayon pool.
#[derive(Clone, Debug)]
pub struct Batches {
    dataset: Dataset,
    options: BatchOptions,
    order: std::vec::IntoIter<usize>,
}

/// Returns an iterator over one epoch of a dataset's batches. The same options always give the same
/// batches.
///
/// ```
/// use graph_invariants::{BatchOptions, Dataset, batches};
///
/// let dataset = Dataset::open("tests/fixtures/collated.pt")?;
/// for epoch in 0..2 {
///     for batch in batches(&dataset, &BatchOptions::new(2).shuffle(epoch))? {
///         let batch = batch?;
///         let x = batch.graph().tensor("x").unwrap();
///         assert_eq!(x.shape(), [8 * batch.num_graphs(), 82]);
///     }
/// }
/// # Ok::<(), graph_invariants::Error>(())
/// ```
///
/// # Errors
/// The batch size is 0, or an index is out of range. If a graph cannot be read or
/// [batched](Batch::from_graphs), the iterator yields an error in place of its batch, and then goes
/// on.
pub fn batches(dataset: &Dataset, options: &BatchOptions) -> crate::Result<Batches> {
    require_positive("the batch size", options.batch_size)?;
    let (mut options, len) = (options.clone(), dataset.len());
    let mut order = options.indices.take().unwrap_or_else(|| (0..len).collect());
    if let Some(index) = order.iter().find(|&&index| index >= len) {
        let cause = format!("index {index} is out of range for {len} graphs");
        return Err(dataset.name_in(Error::invalid_argument(cause)).into());
    }
    if let Some(seed) = options.seed {
        let places = TorchGenerator::new(seed).randperm(order.len());
        order = places.into_iter().map(|place| order[place]).collect();
    }
    if options.drops_last {
        order.truncate(order.len() - order.len() % options.batch_size);
    }
    Ok(Batches {
        dataset: dataset.clone(),
        options,
        order: order.into_iter(),
    })
}

impl Batches {
    fn read(&self, indices: Vec<usize>) -> Result<Batch> {
        let ignored = &self.options.ignored;
        let graphs = try_map(&indices, |&index| -> Result<_> {
            let graph = self.dataset.view(index)?;
            Ok(if ignored.is_empty() {
                graph
            } else {
                graph.without(ignored)
            })
        })?;
        let mut batch = Batch::new(&graphs, self.options.ignores_class).map_err(|error| {
            let graphs = words::listed(&indices, indices.len());
            self.dataset
                .name_in(error.context(format_args!("the batch of graphs {graphs}")))
        })?;
        batch.indices = indices;
        Ok(batch)
    }
}

impl Iterator for Batches {
    type Item = crate::Result<Batch>;

    fn next(&mut self) -> Option<Self::Item> {
        let indices: Vec<_> = self.order.by_ref().take(self.options.batch_size).collect();
        (!indices.is_empty()).then(|| Ok(self.read(indices)?))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let len = self.order.len().div_ceil(self.options.batch_size);
        (len, Some(len))
    }
}

impl ExactSizeIterator for Batches {}
