//! Several graphs as one, as PyG's `Batch.from_data_list` makes it.

use core_tensor::support::reserve;
use core_tensor::{Error, Result, Tensor};

use super::collate::{Home, collate, mismatch};
use crate::model::{Key, NodeCount, Store, Tree};
use crate::{Attribute, Graph, Value};

/// Graphs that are joined into one graph without edges between them.
///
/// It equals what PyG's `Batch.from_data_list` gives:
///
/// - Tensors are joined along their first axis, and scalars get one.
/// - Those with `index` in their name, and `face`, are joined along their last axis, and the nodes
///   that they name are renumbered. Those with `batch` in their name count on from the one before.
/// - Numbers become a tensor. Dicts are joined key by key, and lists of tensors place by place.
/// - Text, NumPy arrays and other lists become a list with an item for each graph.
/// - Attributes that begin with `_` are left out.
/// - `batch` gives each node's graph, and `ptr` where each graph's nodes begin. With node types,
///   each has its own, such as `author.batch`.
///
/// ```
/// use graph_invariants::{Batch, Graph, Tensor};
///
/// let bond = Graph::new()
///     .with_num_nodes(2)
///     .with("edge_index", Tensor::from_vec([2, 1], vec![0_i64, 1])?)
///     .with("y", 0.5);
/// let batch = Batch::from_graphs(&[bond.clone(), bond])?;
/// let values = |name| batch.graph().tensor(name).unwrap().to_i64().unwrap().into_owned();
/// assert_eq!(values("edge_index"), [0, 2, 1, 3]);
/// assert_eq!((values("batch"), values("ptr")), (vec![0, 0, 1, 1], vec![0, 2, 4]));
/// assert_eq!(batch.graph().tensor("y").unwrap().shape(), [2]);
/// # Ok::<(), graph_invariants::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Batch {
    graph: Graph,
    pub(super) indices: Vec<usize>,
}

impl Batch {
    /// Joins graphs that you chose yourself into a batch, in their order. The example of [`Batch`]
    /// shows it.
    ///
    /// # Errors
    /// There are no graphs, or they differ in their attributes, in a tensor's dtype or rank, or in
    /// its length along an axis that is not joined. PyG lets some of these pass, by dropping an
    /// attribute or by changing a dtype.
    ///
    /// Sparse tensors are refused. So is a [subclass](Graph::class) of `Data`, since its Python
    /// code may batch it differently; see
    /// [`BatchOptions::ignore_class`](crate::BatchOptions::ignore_class).
    pub fn from_graphs(graphs: &[Graph]) -> crate::Result<Self> {
        Ok(Self::new(graphs, false)?)
    }

    /// Returns the joined graph, which has the attributes of its parts and the tensors `batch` and
    /// `ptr`.
    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// Returns the number of graphs.
    pub fn num_graphs(&self) -> usize {
        self.indices.len()
    }

    /// Returns each graph's index in the dataset. After [`from_graphs`](Self::from_graphs) these
    /// are 0, 1, 2 and so on.
    pub fn indices(&self) -> &[usize] {
        &self.indices
    }

    pub(super) fn new(graphs: &[Graph], ignores_class: bool) -> Result<Self> {
        let first = graphs
            .first()
            .ok_or_else(|| Error::invalid_argument("a batch needs at least one graph"))?;
        if let Some(class) = graphs
            .iter()
            .find_map(Graph::class)
            .filter(|_| !ignores_class)
        {
            return Err(Error::unsupported(format_args!(
                "graphs of the class {class} may have rules of their own for batching; ignore the class if they have none"
            )));
        }
        let graph = if graphs.iter().any(Graph::is_typed) {
            join_typed(first, graphs)?
        } else {
            let extents: Vec<_> = graphs.iter().map(|graph| [graph.num_nodes(); 2]).collect();
            let home = Home::Edges {
                is_typed: false,
                extents: &extents,
            };
            join(&Vec::from_iter(graphs), home, true)?
        };
        Ok(Self {
            graph,
            indices: (0..graphs.len()).collect(),
        })
    }
}

fn join_typed(first: &Graph, graphs: &[Graph]) -> Result<Graph> {
    let types = &first.outline().types;
    let has_types = |graph: &Graph| {
        let own = &graph.outline().types;
        own.len() == types.len() && own.iter().all(|store| types.contains(store))
    };
    if let Some(place) = graphs.iter().position(|graph| !has_types(graph)) {
        return Err(mismatch(
            place,
            "it has other node or edge types than the first".to_owned(),
        ));
    }
    let mut joined = types.iter().cloned().fold(Graph::new(), Graph::with_type);
    let stores: Vec<_> = graphs.iter().map(Graph::stores).collect();
    for leading in &stores[0] {
        let shares = stores.iter().filter_map(|all| {
            let own = all.iter().find(|own| own.store == leading.store)?;
            Some((&own.graph, own.extent(all)))
        });
        let (shares, extents): (Vec<_>, Vec<_>) = shares.unzip();
        let home = match leading.store {
            Some(Store::Edges(_)) => Home::Edges {
                is_typed: true,
                extents: &extents,
            },
            _ => Home::Elsewhere,
        };
        let own = join(&shares, home, leading.node_type().is_some());
        let own = own.map_err(|error| match leading.store {
            Some(store) => error.context(store),
            None => error,
        })?;
        for (name, attribute) in own.attributes() {
            joined.insert(leading.qualify(name), attribute.clone());
        }
        if let Some(count) = own.explicit_num_nodes() {
            joined.insert(leading.qualify("num_nodes"), Value::Int(count as i128));
        }
    }
    Ok(joined)
}

/// Joins graphs without types, or one type of each graph.
fn join(graphs: &[&Graph], home: Home<'_>, has_nodes: bool) -> Result<Graph> {
    let is_joined = |name: &str| !name.starts_with('_') && name != "ptr";
    let first = graphs[0];
    for (place, graph) in graphs.iter().enumerate() {
        let mut names = graph.attributes().map(|(name, _)| name);
        if let Some(name) = names.find(|name| first.get(name).is_none() && is_joined(name)) {
            return Err(mismatch(
                place,
                format!("it has `{name}`, which the first lacks"),
            ));
        }
    }

    let mut joined = Graph::new();
    for (name, _) in first.attributes().filter(|(name, _)| is_joined(name)) {
        let share = |(place, graph): (usize, &&Graph)| {
            to_tree(
                graph
                    .entry(name)
                    .ok_or_else(|| mismatch(place, "it is missing".to_owned()))?,
            )
        };
        let shares: Result<Vec<_>> = graphs.iter().enumerate().map(share).collect();
        let tree = shares.and_then(|shares| collate(name, &Vec::from_iter(&shares), home));
        let tree = tree.map_err(|error| error.context(format_args!("attribute `{name}`")))?;
        joined.insert(name, Attribute::from_tree(tree));
    }
    if has_nodes && first.node_count() != NodeCount::Missing {
        let counts: Vec<_> = graphs.iter().map(|graph| graph.num_nodes()).collect();
        let (batch, ptr) = assign_nodes(&counts)?;
        if first.explicit_num_nodes().is_some() {
            joined = joined.with_num_nodes(batch.len());
        }
        joined.insert("batch", Tensor::from(batch));
        joined.insert("ptr", Tensor::from(ptr));
    }
    Ok(joined)
}

/// Each node's graph, and where each graph's nodes begin.
fn assign_nodes(counts: &[usize]) -> Result<(Vec<i64>, Vec<i64>)> {
    let (mut batch, mut ptr) = (Vec::new(), vec![0]);
    reserve(
        &mut batch,
        counts.iter().copied().fold(0, usize::saturating_add),
        "a batch",
    )?;
    for (&count, graph) in counts.iter().zip(0..) {
        batch.extend(std::iter::repeat_n(graph, count));
        ptr.push(batch.len() as i64);
    }
    Ok((batch, ptr))
}

fn to_tree((key, attribute): (&Key, &Attribute)) -> Result<Tree<Tensor>> {
    Ok(match attribute {
        Attribute::Tensor(array) if key.is_numpy => Tree::Numpy(array.clone()),
        Attribute::Tensor(tensor) => Tree::Tensor(tensor.clone()),
        Attribute::Value(value) => Tree::Value(value.into()),
        Attribute::Nested(nested) => Tree::clone(&nested.0),
        Attribute::Opaque(what) | Attribute::Undecoded(what) => {
            return Err(Error::unsupported(format_args!(
                "it cannot be batched ({what}); ignore it to go on without it"
            )));
        }
    })
}
