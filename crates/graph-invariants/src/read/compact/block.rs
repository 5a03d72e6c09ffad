//! From a block to its graphs. A block with a sound checksum is still not trusted.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use core_tensor::{Error, Result};

use super::columns::Columns;
use super::decode::decode;
use crate::Graph;
use crate::model::compact::block::{BLOCK_GRAPHS, BlockHeader, StoredOutline};
use crate::model::compact::record::Record;
use crate::model::{Outline, check_graph_size};

/// Gives the graph that a record copies rows from.
pub(crate) type FindBase<'a> = &'a dyn Fn(usize) -> Result<Graph>;

/// The bytes of consecutive graphs, whose checksum was checked.
pub(crate) struct Block {
    pub(super) version: u8,
    pub(crate) graphs: Range<usize>,
    pub(super) bytes: Vec<u8>,
}

impl Block {
    pub(crate) fn decode(&self, find_base: FindBase<'_>) -> Result<Vec<Graph>> {
        if self.version == 1 {
            return Ok(vec![self.decode_record(&self.bytes, find_base)?]);
        }
        let (header, mut streams) = BlockHeader::parse(&self.bytes)?;
        self.check(&header)?;
        let outlines = header.outlines.into_iter().map(checked_outline);
        let outlines = outlines.collect::<Result<Vec<_>>>()?;
        let mut sources = header.sources.into_iter();

        if let Some(record) = header.record {
            let graph =
                self.decode_record(&streams.next(record.stream, record.bytes)?, find_base)?;
            let (outline, _) = &outlines[header.graphs[0]];
            return Ok(vec![
                with_outline(&graph, outline)?.with_source(sources.next().flatten()),
            ]);
        }

        let mut columns = Columns::read(header.columns, &mut streams)?;
        let mut counts = header.num_nodes.into_iter();
        let graph = |&place: &usize| {
            let (outline, own_columns) = &outlines[place];
            if own_columns.len() != outline.keys.len() {
                return Err(Error::malformed("an attribute has no column"));
            }
            let mut attributes = Vec::with_capacity(own_columns.len());
            for &column in own_columns {
                attributes.push(columns.next(column)?);
            }
            let graph = Graph::from_parts(Arc::clone(outline), attributes, counts.next().flatten());
            Ok(graph.with_source(sources.next().flatten()))
        };
        header.graphs.iter().map(graph).collect()
    }

    /// Decodes a block that a record names as its base.
    pub(crate) fn decode_base(&self) -> Result<Vec<Graph>> {
        self.decode(&|_| Err(Error::malformed("a base cannot have a base of its own")))
    }

    fn decode_record(&self, bytes: &[u8], find_base: FindBase<'_>) -> Result<Graph> {
        let record = Record::parse(bytes, self.graphs.start)?;
        decode(
            &record,
            record.header.base.map(find_base).transpose()?.as_ref(),
        )
    }

    fn check(&self, header: &BlockHeader) -> Result<()> {
        if header.first != self.graphs.start {
            return Err(Error::malformed(format_args!(
                "found the block of graph {}; the manifest lists the shards in the wrong order",
                header.first
            )));
        }
        let count = self.graphs.len();
        BLOCK_GRAPHS.check(count)?;
        let fits = header.graphs.len() == count
            && header
                .graphs
                .iter()
                .all(|&place| place < header.outlines.len())
            && [header.num_nodes.len(), header.sources.len()]
                .iter()
                .all(|&len| len == 0 || len == count)
            && (header.record.is_none() || count == 1);
        if !fits {
            return Err(Error::malformed(format_args!(
                "the block's header does not describe its {count} graphs"
            )));
        }
        Ok(())
    }
}

fn checked_outline(stored: StoredOutline) -> Result<(Arc<Outline>, Vec<usize>)> {
    let outline = stored.outline;
    check_graph_size(std::iter::repeat_n(
        0,
        outline.keys.len().max(outline.types.len()),
    ))?;
    let mut names = HashSet::new();
    if let Some(key) = outline.keys.iter().find(|key| !names.insert(&key.name)) {
        return Err(Error::malformed(format_args!(
            "`{}` is stored twice",
            key.name
        )));
    }
    Ok((Arc::new(outline), stored.columns))
}

/// Gives a record's graph what a record cannot say, such as its class.
fn with_outline(graph: &Graph, outline: &Arc<Outline>) -> Result<Graph> {
    let names = outline.keys.iter().map(|key| key.name.as_str());
    if !names.eq(graph.attributes().map(|(name, _)| name)) {
        return Err(Error::malformed(
            "the record and its block name other attributes",
        ));
    }
    let attributes = graph.attributes().map(|(_, attribute)| attribute.clone());
    Ok(Graph::from_parts(
        Arc::clone(outline),
        attributes.collect(),
        graph.explicit_num_nodes(),
    ))
}
