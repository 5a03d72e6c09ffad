//! The `(data, slices)` of an `InMemoryDataset`: all graphs joined into one, and where to cut.

use core_tensor::torch::{Value, ValueKind};
use core_tensor::{DType, Error, Result, StoredTensor};

use super::collection::Collection;
use super::draft::{Draft, Entry, in_attribute};
use super::plain::PlainReader;
use super::pyg::{PygGraph, is_set};
use crate::Attribute;
use crate::model::{MAX_VALUE_DEPTH, check_graph_size, item_axis};

#[derive(Debug)]
pub(super) struct Collated {
    len: usize,
    /// One for each attribute, in order. `None` if `data` is a single graph as it stands.
    cuts: Option<Vec<Cut>>,
}

/// How one graph's share of an attribute is found.
#[derive(Debug)]
enum Cut {
    Rows {
        tensor: StoredTensor,
        axis: usize,
        boundaries: Vec<usize>,
    },
    /// A list with an item for each graph, or a dict of such lists.
    Item,
    /// The same answer for every graph: the attribute cannot be cut.
    Fixed(Attribute),
}

impl Collated {
    /// Recognises the layout; anything else may still be a sequence of graphs.
    pub(super) fn detect(root: Value<'_>) -> Result<Option<Self>> {
        let (Some(data), Some(slices)) = (root.item(0), root.item(1)) else {
            return Ok(None);
        };
        let is_tuple = root.kind() == ValueKind::Tuple;
        if is_tuple && !is_set(&slices) && PygGraph::lone(data).is_ok() {
            return Ok(Some(Self { len: 1, cuts: None }));
        }
        // A list that begins with two dicts is a list of graphs, whatever the second one holds.
        let may_be_collated = is_tuple || data.kind() != ValueKind::Dict;
        match PygGraph::new(data) {
            Ok(data) if may_be_collated && is_slices(slices) => Self::new(data, slices).map(Some),
            _ => Ok(None),
        }
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    pub(super) fn separate<'a>(&self, root: Value<'a>, index: usize) -> Result<Draft<'a>> {
        let data = PygGraph::new(root.expect_item(0)?)?;
        let Some(cuts) = &self.cuts else {
            return single(data);
        };
        let mut draft = Draft::default();
        let mut plain = PlainReader::new();
        for ((name, joined), cut) in joined_attributes(data)?.into_iter().zip(cuts) {
            if let Some(entry) = cut.apply(joined, index, &mut plain).transpose() {
                draft.push(name, entry)?;
            }
        }
        let counts = data.collated_num_nodes();
        draft.state_num_nodes(counts.map(|counts| counts.expect_item(index)).transpose()?)?;
        Ok(draft)
    }

    fn new(data: PygGraph<'_>, slices: Value<'_>) -> Result<Self> {
        let len = count_graphs(slices, 0)
            .or_else(|| data.collated_num_nodes()?.len())
            .ok_or_else(|| Error::malformed("the collated graphs have no slices"))?;
        let attributes = joined_attributes(data)?;
        // Each attribute's boundaries stay in memory.
        check_graph_size(attributes.iter().map(|_| (len as u64).saturating_mul(8)))?;

        let cut = |(name, joined): (&str, Value<'_>)| {
            Cut::new(name, joined, slices.get(name), len).map_err(in_attribute(name))
        };
        let cuts = attributes.into_iter().map(cut).collect::<Result<_>>()?;
        Ok(Self {
            len,
            cuts: Some(cuts),
        })
    }
}

impl Cut {
    fn new(name: &str, joined: Value<'_>, slices: Option<Value<'_>>, len: usize) -> Result<Self> {
        let opaque = |description: &str| Self::Fixed(Attribute::Opaque(description.to_owned()));
        let Some(slices) = slices else {
            return Ok(opaque(
                "a value of the whole collated dataset, with no slices",
            ));
        };
        match Entry::tensor(joined)? {
            Some(Entry::Ready(attribute)) => Ok(Self::Fixed(attribute)),
            Some(Entry::Stored(tensor)) => {
                let axis = item_axis(name, tensor.shape().len());
                let rows = tensor.shape().get(axis).copied().unwrap_or(0);
                let boundaries = read_boundaries(slices, len, rows)?;
                Ok(Self::Rows {
                    tensor,
                    axis,
                    boundaries,
                })
            }
            None if slices.kind() == ValueKind::List => Ok(opaque("a list of tensors")),
            None if joined.kind() == ValueKind::Dict || joined.len() == Some(len) => Ok(Self::Item),
            None => Err(Error::malformed(format_args!(
                "expected a tensor or a list for {len} graphs, found {}",
                joined.describe()
            ))),
        }
    }

    /// Graph `index`'s share, unless that is `None`.
    fn apply(
        &self,
        joined: Value<'_>,
        index: usize,
        plain: &mut PlainReader,
    ) -> Result<Option<Entry>> {
        match self {
            Self::Rows {
                tensor,
                axis,
                boundaries,
            } => {
                let rows = boundaries[index]..boundaries[index + 1];
                Ok(Some(Entry::Stored(tensor.narrow(*axis, rows)?)))
            }
            Self::Item if joined.kind() == ValueKind::Dict => {
                Ok(Some(Entry::Ready(plain.collated_dict(joined, index)?)))
            }
            Self::Item => {
                let own = Some(joined.expect_item(index)?).filter(is_set);
                own.map(|own| Entry::of(own, plain)).transpose()
            }
            Self::Fixed(attribute) => Ok(Some(Entry::Ready(attribute.clone()))),
        }
    }
}

/// With one graph, PyG 1 still stores its node count in a list.
fn single(data: PygGraph<'_>) -> Result<Draft<'_>> {
    let counts = data.collated_num_nodes();
    let count = counts.map_or(data.num_nodes(), |counts| counts.item(0));
    Draft::new(joined_attributes(data)?, count)
}

fn joined_attributes(data: PygGraph<'_>) -> Result<Vec<(&str, Value<'_>)>> {
    let mut attributes = data.attributes()?;
    attributes.retain(|(name, _)| *name != "_num_nodes");
    Ok(attributes)
}

/// Whether a value is a dict of boundaries, as opposed to a second graph.
fn is_slices(value: Value<'_>) -> bool {
    let is_boundaries = |(_, slices): (Value<'_>, Value<'_>)| match slices.kind() {
        ValueKind::Dict | ValueKind::List => true,
        _ => boundary_tensor(slices).is_some(),
    };
    value.kind() == ValueKind::Dict && value.entries().into_iter().flatten().all(is_boundaries)
}

fn boundary_tensor(slices: Value<'_>) -> Option<StoredTensor> {
    let tensor = slices.tensor().ok()??;
    (tensor.dtype() == DType::I64 && matches!(tensor.shape()[..], [(1..)])).then_some(tensor)
}

/// The number of graphs according to the first boundaries, which may lie within a dict.
fn count_graphs(slices: Value<'_>, depth: usize) -> Option<usize> {
    let all = || slices.entries().into_iter().flatten().map(|(_, own)| own);
    match all().find_map(boundary_tensor) {
        Some(boundaries) => Some(boundaries.shape()[0] - 1),
        None if depth < MAX_VALUE_DEPTH => count_graphs(all().next()?, depth + 1),
        None => None,
    }
}

/// Boundaries must cover every row exactly once, or a part of the data would go unseen.
fn read_boundaries(slices: Value<'_>, len: usize, rows: usize) -> Result<Vec<usize>> {
    let Some(stored) = boundary_tensor(slices).filter(|stored| stored.shape()[0] == len + 1) else {
        return Err(Error::malformed(format_args!(
            "expected the slices of {len} graphs, found {}",
            slices.describe()
        )));
    };
    let tensor = stored.read()?;
    let values = tensor.values::<i64>()?;
    if values[0] != 0 || !values.is_sorted() || usize::try_from(values[len]) != Ok(rows) {
        return Err(Error::malformed(format_args!(
            "the slices must rise from 0 to the {rows} rows of the collated tensor"
        )));
    }
    Ok(values.iter().map(|&boundary| boundary as usize).collect())
}
