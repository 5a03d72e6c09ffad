//! From graphs to a block of format 2.

use std::sync::Arc;

use core_tensor::{DType, Error, Result, Tensor};
use foldhash::HashMap;
use rayon::prelude::*;

use super::pack::pack_column;
use crate::model::compact::block::{
    BLOCK_TENSORS, BlockHeader, Column, StoredOutline, StoredRecord, StreamWriter, TensorColumn,
};
use crate::model::{Outline, StoredValue, Tree};
use crate::{Attribute, Graph};

/// Columns of a larger block are worth a thread each.
const PARALLEL_BYTES: usize = 8 << 20;

/// A block that keeps each attribute of all its graphs in one column.
pub(super) fn column_block(first: usize, graphs: &[Graph]) -> Result<Vec<u8>> {
    let mut header = header_of(first, graphs);
    let mut columns = Columns::default();
    let mut places = HashMap::default();
    let mut latest: Option<(&Arc<Outline>, Vec<usize>, usize)> = None;
    for graph in graphs {
        // Nearly always a graph is like the one before it, which spares looking up its names.
        let is_alike = |(outline, own, _): &(&Arc<Outline>, Vec<usize>, usize)| {
            *outline == graph.outline()
                && own
                    .iter()
                    .zip(graph.attributes())
                    .all(|(&column, (_, attribute))| columns.kinds[column] == Kind::of(attribute))
        };
        let (outline, own, place) = latest.take().filter(is_alike).unwrap_or_else(|| {
            let attributes = graph.attributes();
            let own: Vec<_> = attributes
                .map(|(name, attribute)| columns.find(name, Kind::of(attribute)))
                .collect();
            let place = *places
                .entry((graph.outline(), own.clone()))
                .or_insert_with(|| {
                    header.outlines.push(StoredOutline {
                        outline: Outline::clone(graph.outline()),
                        columns: own.clone(),
                    });
                    header.outlines.len() - 1
                });
            (graph.outline(), own, place)
        });
        for (&column, (name, attribute)) in own.iter().zip(graph.attributes()) {
            columns.push(column, name, attribute)?;
        }
        header.graphs.push(place);
        latest = Some((outline, own, place));
    }
    BLOCK_TENSORS.check(columns.items.iter().map(|items| items.tensors.len()).sum())?;

    let is_large = graphs.len() == 1 && graphs[0].tensor_bytes() > PARALLEL_BYTES;
    let items = columns
        .items
        .into_par_iter()
        .with_min_len(if is_large { 1 } else { usize::MAX });
    let streams: Vec<_>;
    (header.columns, streams) = items.map(Items::finish).unzip();
    header.to_block(&streams)
}

/// A block around the format 1 record of one graph.
pub(super) fn record_block(
    index: usize,
    graph: &Graph,
    mut record: Vec<u8>,
    deflates: bool,
) -> Result<Vec<u8>> {
    let bytes = record.len();
    if deflates {
        let mut deflated = StreamWriter::new();
        deflated.push(&record);
        record = deflated.bytes;
    }
    let header = BlockHeader {
        graphs: vec![0],
        outlines: vec![StoredOutline {
            outline: Outline::clone(graph.outline()),
            columns: Vec::new(),
        }],
        num_nodes: Vec::new(),
        record: Some(StoredRecord {
            bytes,
            stream: record.len(),
        }),
        ..header_of(index, std::slice::from_ref(graph))
    };
    header.to_block(&[record])
}

fn header_of(first: usize, graphs: &[Graph]) -> BlockHeader {
    fn unless_all_none<T>(items: impl Iterator<Item = Option<T>> + Clone) -> Vec<Option<T>> {
        if items.clone().all(|item| item.is_none()) {
            Vec::new()
        } else {
            items.collect()
        }
    }
    BlockHeader {
        first,
        num_nodes: unless_all_none(graphs.iter().map(Graph::explicit_num_nodes)),
        sources: unless_all_none(graphs.iter().map(|graph| graph.source().map(str::to_owned))),
        ..BlockHeader::default()
    }
}

/// Attributes share a column if they have one name and are of one kind.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Kind {
    Tensor { dtype: DType, rank: usize },
    Value,
    Nested,
}

impl Kind {
    fn of(attribute: &Attribute) -> Self {
        match attribute {
            Attribute::Tensor(tensor) => Self::of_tensor(tensor),
            Attribute::Nested(_) => Self::Nested,
            _ => Self::Value,
        }
    }

    fn of_tensor(tensor: &Tensor) -> Self {
        Self::Tensor {
            dtype: tensor.dtype(),
            rank: tensor.shape().len(),
        }
    }
}

#[derive(Default)]
struct Columns<'a> {
    places: HashMap<(&'a str, Kind), usize>,
    kinds: Vec<Kind>,
    items: Vec<Items<'a>>,
}

/// The items of one column, which are all of one of the three kinds.
#[derive(Default)]
struct Items<'a> {
    name: &'a str,
    tensors: Vec<&'a Tensor>,
    values: Vec<StoredValue>,
    trees: Vec<Tree<usize>>,
}

impl<'a> Columns<'a> {
    fn find(&mut self, name: &'a str, kind: Kind) -> usize {
        *self.places.entry((name, kind)).or_insert_with(|| {
            self.kinds.push(kind);
            self.items.push(Items {
                name,
                ..Items::default()
            });
            self.items.len() - 1
        })
    }

    fn push(&mut self, column: usize, name: &'a str, attribute: &'a Attribute) -> Result<()> {
        match attribute {
            Attribute::Tensor(tensor) => self.items[column].tensors.push(tensor),
            Attribute::Value(value) => self.items[column].values.push(value.into()),
            Attribute::Nested(nested) => {
                let tree = nested.0.map(|tensor| {
                    let own = self.find(name, Kind::of_tensor(tensor));
                    self.items[own].tensors.push(tensor);
                    own
                });
                self.items[column].trees.push(tree);
            }
            Attribute::Opaque(what) | Attribute::Undecoded(what) => {
                return Err(Error::unsupported(what));
            }
        }
        Ok(())
    }
}

impl Items<'_> {
    /// The column's header and its streams.
    fn finish(self) -> (Column, Vec<u8>) {
        let Some(first) = self.tensors.first() else {
            let column = if self.trees.is_empty() {
                Column::Values(self.values)
            } else {
                Column::Nested(self.trees)
            };
            return (column, Vec::new());
        };
        let common = |(axis, &length): (usize, &usize)| {
            self.tensors
                .iter()
                .all(|tensor| tensor.shape()[axis] == length)
                .then_some(length)
        };
        let shape: Vec<_> = first.shape().iter().enumerate().map(common).collect();
        let axes = self
            .tensors
            .iter()
            .flat_map(|tensor| tensor.shape().iter().zip(&shape));
        let lengths = axes
            .filter(|(_, common)| common.is_none())
            .map(|(&length, _)| length)
            .collect();

        let mut streams = StreamWriter::new();
        let column = TensorColumn {
            dtype: first.dtype(),
            count: self.tensors.len(),
            shape,
            lengths,
            data: pack_column(
                &self.tensors,
                self.name.contains("index") || self.name.contains("adj"),
                &mut streams,
            ),
        };
        (Column::Tensors(column), streams.bytes)
    }
}
