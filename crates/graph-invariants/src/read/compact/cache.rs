//! Decoded blocks that threads share.

use std::sync::Arc;

use quick_cache::sync::{Cache, DefaultLifecycle};
use quick_cache::{DefaultHashBuilder, OptionsBuilder, Weighter};

use crate::Graph;

/// About what an attribute takes besides its data.
const ATTRIBUTE_BYTES: usize = 200;

/// Blocks by their first graph.
pub(super) type GraphCache = Cache<usize, Arc<[Graph]>, BySize>;

/// Weighs a block by its graphs, but within bounds, so that the cache holds few small blocks and
/// still takes a huge one.
#[derive(Clone)]
pub(super) struct BySize {
    least: usize,
    most: usize,
}

impl Weighter<usize, Arc<[Graph]>> for BySize {
    fn weight(&self, _: &usize, graphs: &Arc<[Graph]>) -> u64 {
        let size =
            |graph: &Graph| graph.tensor_bytes() + graph.attributes().len() * ATTRIBUTE_BYTES;
        graphs
            .iter()
            .map(size)
            .sum::<usize>()
            .clamp(self.least, self.most) as u64
    }
}

/// A cache of at most `max_len` blocks, which is 4 or more, and about `max_bytes`.
pub(super) fn graph_cache(max_len: usize, max_bytes: usize) -> GraphCache {
    let options = OptionsBuilder::new()
        .estimated_items_capacity(max_len)
        .weight_capacity(max_bytes as u64)
        .shards(1)
        // Leaves room for the newcomers of several threads at once.
        .hot_allocation(0.5)
        .build()
        .expect("both capacities are given");
    let weighter = BySize {
        least: max_bytes / max_len,
        most: max_bytes / 2,
    };
    Cache::with_options(
        options,
        weighter,
        DefaultHashBuilder::default(),
        DefaultLifecycle::default(),
    )
}
