//! How one graph's share of a collated attribute is found.

use std::ops::Range;

use core_tensor::torch::{Checkpoint, Value, ValueKind};
use core_tensor::{DType, Error, Result, StoredTensor, Tensor};

use super::collection::{Collection, is_set, value_at};
use super::leaf::Leaf;
use super::plain::{Entry, PlainReader, undecoded};
use crate::model::compact::splice::Layout;
use crate::model::{
    Attribute, MAX_VALUE_DEPTH, StoredValue, Tree, check_total_bytes, item_axis, tensor_bytes,
};

/// Each keeps its boundaries in memory.
const MAX_CUTS: usize = 1 << 16;

#[derive(Debug)]
pub(super) enum Cut {
    Rows(Rows),
    /// A list, by its id, with an item for each graph.
    Item(usize),
    /// PyG collates a dict key by key, and a list of tensors place by place.
    Dict(Vec<(StoredValue, Cut)>),
    List(Vec<Cut>),
    /// The same answer for every graph: the attribute cannot be cut.
    Fixed(Attribute),
}

/// A tensor of which each graph has a stretch along one axis.
#[derive(Debug)]
pub(super) struct Rows {
    pub(super) tensor: StoredTensor,
    axis: usize,
    boundaries: Vec<usize>,
    row_bytes: u64,
}

/// Finds the cuts of one collated dataset of `len` graphs.
pub(super) struct Cutter {
    pub(super) len: usize,
    pub(super) cuts: usize,
    /// A subclass may join along an axis of its own choice.
    pub(super) is_subclass: bool,
}

impl Cutter {
    /// `axis` gives, from a tensor's rank, the axis that PyG would join it along.
    pub(super) fn cut(
        &mut self,
        joined: Value<'_>,
        slices: Option<Value<'_>>,
        axis: &dyn Fn(usize) -> usize,
        depth: usize,
    ) -> Result<Cut> {
        self.cuts += 1;
        if self.cuts > MAX_CUTS || depth >= MAX_VALUE_DEPTH {
            return Err(Error::limit_exceeded(format_args!(
                "the collated attributes pass the limit of {MAX_CUTS} tensors or {MAX_VALUE_DEPTH} levels"
            )));
        }
        check_total_bytes(
            [(self.cuts as u64)
                .saturating_mul(8)
                .saturating_mul(self.len as u64)]
            .into_iter(),
        )?;
        let Some(slices) = slices else {
            let description = "a value of the whole collated dataset, with no slices";
            return Ok(Cut::Fixed(Attribute::Opaque(description.to_owned())));
        };
        match Leaf::find(joined) {
            Ok(Some(Tree::Tensor(Leaf::Stored(tensor)) | Tree::Numpy(Leaf::Stored(tensor)))) => {
                let usual_axis = axis(tensor.shape().len());
                Rows::new(tensor, usual_axis, slices, self).map(Cut::Rows)
            }
            Ok(Some(_)) => Ok(Cut::Fixed(Attribute::Undecoded(
                "a sparse tensor of several graphs cannot be cut".to_owned(),
            ))),
            Err(error) => undecoded(error).map(Cut::Fixed),
            Ok(None) if joined.kind() == ValueKind::Dict => self.dict(joined, slices, depth + 1),
            Ok(None) if slices.kind() == ValueKind::List && joined.len() == slices.len() => {
                let items = joined.items().into_iter().flatten().zip(0..);
                let cuts =
                    items.map(|(own, place)| self.cut(own, slices.item(place), axis, depth + 1));
                cuts.collect::<Result<_>>().map(Cut::List)
            }
            Ok(None) if joined.len() == Some(self.len) => Ok(Cut::Item(joined.id())),
            Ok(None) => Err(Error::malformed(format_args!(
                "expected a tensor or a list for {} graphs, found {}",
                self.len,
                joined.describe()
            ))),
        }
    }

    /// The slices of a dict have its keys, in its order.
    fn dict(&mut self, joined: Value<'_>, slices: Value<'_>, depth: usize) -> Result<Cut> {
        let mut slices = slices.entries().into_iter().flatten().map(|(_, own)| own);
        let mut cuts = Vec::new();
        for (key, own) in joined.entries().into_iter().flatten() {
            let Entry::Ready(Attribute::Value(plain_key)) = PlainReader::new().entry(key)? else {
                return Ok(Cut::Fixed(Attribute::Opaque(format!(
                    "a dict whose key is {}",
                    key.describe()
                ))));
            };
            let axis = |rank| item_axis(key.as_str().unwrap_or_default(), rank);
            cuts.push((
                (&plain_key).into(),
                self.cut(own, slices.next(), &axis, depth)?,
            ));
        }
        Ok(Cut::Dict(cuts))
    }
}

impl Cut {
    /// Graph `index`'s share, unless that is `None`.
    pub(super) fn share(
        &self,
        file: &Checkpoint,
        index: usize,
        plain: &mut PlainReader,
    ) -> Result<Option<Entry>> {
        let mut inner = |cut: &Self| -> Result<Result<Tree<Leaf>, Attribute>> {
            Ok(match cut.share(file, index, plain)? {
                None => Ok(Tree::Value(StoredValue::None(()))),
                Some(Entry::Tensors(tree)) => Ok(tree),
                Some(Entry::Ready(Attribute::Value(value))) => Ok(Tree::Value((&value).into())),
                Some(Entry::Ready(unreadable)) => Err(unreadable),
            })
        };
        let tree = match self {
            Self::Rows(rows) => Ok(Tree::Tensor(Leaf::Stored(rows.narrow(index..index + 1)?))),
            Self::Fixed(attribute) => Err(attribute.clone()),
            Self::Item(id) => {
                let own = Some(value_at(file, *id).expect_item(index)?).filter(is_set);
                return own.map(|own| plain.entry(own)).transpose();
            }
            Self::List(cuts) => {
                let items = cuts.iter().map(inner).collect::<Result<Result<_, _>>>()?;
                items.map(Tree::List)
            }
            Self::Dict(cuts) => {
                let entries = cuts
                    .iter()
                    .map(|(key, cut)| Ok(inner(cut)?.map(|own| (key.clone(), own))));
                entries.collect::<Result<Result<_, _>>>()?.map(Tree::Dict)
            }
        };
        Ok(Some(tree.map_or_else(Entry::Ready, Entry::Tensors)))
    }

    /// The size of the tensors that these graphs have here, as far as it is known in advance.
    pub(super) fn bytes(&self, graphs: &Range<usize>) -> u64 {
        let sum = |cuts: &mut dyn Iterator<Item = &Self>| {
            cuts.fold(0, |sum: u64, cut| sum.saturating_add(cut.bytes(graphs)))
        };
        match self {
            Self::Rows(rows) => rows
                .row_bytes
                .saturating_mul(rows.span(graphs).len() as u64),
            Self::Dict(cuts) => sum(&mut cuts.iter().map(|(_, cut)| cut)),
            Self::List(cuts) => sum(&mut cuts.iter()),
            Self::Item(_) | Self::Fixed(_) => 0,
        }
    }
}

impl Rows {
    /// Boundaries must cover every row exactly once, or a part of the data would go unseen.
    fn new(
        tensor: StoredTensor,
        usual_axis: usize,
        slices: Value<'_>,
        cutter: &Cutter,
    ) -> Result<Self> {
        let len = cutter.len;
        let Some(stored) = boundary_tensor(slices).filter(|stored| stored.shape()[0] == len + 1)
        else {
            return Err(Error::malformed(format_args!(
                "expected the slices of {len} graphs, found {}",
                slices.describe()
            )));
        };
        let boundaries = stored.read()?;
        let boundaries = boundaries.values::<i64>()?;
        let shape = tensor.shape();
        let fits = |axis: &usize| {
            shape
                .get(*axis)
                .is_some_and(|&rows| rows as i64 == boundaries[len])
        };
        let fitting: Vec<_> = (0..shape.len()).filter(fits).collect();
        let axis = match fitting[..] {
            [only] if cutter.is_subclass => only,
            _ => usual_axis,
        };
        if boundaries[0] != 0 || !boundaries.is_sorted() || !fits(&axis) {
            return Err(Error::malformed(format_args!(
                "the slices must rise from 0 to the {} rows of the collated tensor",
                shape.get(axis).unwrap_or(&0)
            )));
        }
        let mut row = shape.to_vec();
        row[axis] = 1;
        Ok(Self {
            row_bytes: tensor_bytes(tensor.dtype(), &row),
            boundaries: boundaries
                .iter()
                .map(|&boundary| boundary as usize)
                .collect(),
            tensor,
            axis,
        })
    }

    /// The tensors of consecutive graphs, from one read.
    pub(super) fn read(
        &self,
        graphs: Range<usize>,
    ) -> Result<impl Iterator<Item = Result<Tensor>>> {
        let mut joined = self.narrow(graphs.clone())?.read()?;
        let boundaries = &self.boundaries[graphs.start..=graphs.end];
        let rows = boundaries
            .array_windows()
            .map(|[start, end]| start - boundaries[0]..end - boundaries[0]);
        let mut shape = joined.shape().to_vec();
        // With a graph's planes next to each other, its tensor is a contiguous view.
        if let Some(layout) = Layout::new(joined.dtype(), &shape, self.axis)
            && layout.planes > 1
            && graphs.len() > 1
        {
            let data = joined.bytes();
            let mut regrouped = Vec::with_capacity(data.len());
            for own in rows.clone() {
                (0..layout.planes).for_each(|plane| {
                    regrouped.extend_from_slice(layout.slice(&data, plane, own.clone()))
                });
            }
            joined = Tensor::from_bytes(joined.dtype(), &shape, regrouped)?;
        }
        let row_len = self.row_bytes as usize / joined.dtype().size();
        Ok(rows.map(move |own| {
            shape[self.axis] = own.len();
            joined.view_at(own.start * row_len, &shape)
        }))
    }

    fn span(&self, graphs: &Range<usize>) -> Range<usize> {
        self.boundaries[graphs.start]..self.boundaries[graphs.end]
    }

    fn narrow(&self, graphs: Range<usize>) -> Result<StoredTensor> {
        self.tensor.narrow(self.axis, self.span(&graphs))
    }
}

pub(super) fn boundary_tensor(slices: Value<'_>) -> Option<StoredTensor> {
    let tensor = slices.tensor().ok()??;
    (tensor.dtype() == DType::I64 && matches!(tensor.shape()[..], [(1..)])).then_some(tensor)
}
