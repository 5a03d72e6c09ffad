//! How the numbers of nodes and edges, and the degrees, are distributed.

use std::collections::BTreeMap;

use core_tensor::Result;
use serde::Serialize;

use super::by_name::ByName;
use crate::Graph;
use crate::model::Store;

/// The distribution of one count: the nodes or the edges of a graph, or the degree of a node.
///
/// The figures are exact. Quantiles are interpolated as NumPy's `quantile` does by default.
///
/// [`DescribeReport`](crate::DescribeReport) has an example.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SizeSummary {
    name: String,
    count: u64,
    mean: f64,
    std: f64,
    quantiles: [f64; 5],
}

impl SizeSummary {
    /// Returns what was counted: `nodes`, `edges` or `degree`, or for one type a name such as
    /// `author.nodes`. A node's degree is the number of edges that start at it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Returns the number of graphs, or for a degree the number of nodes.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// Returns the mean.
    pub fn mean(&self) -> f64 {
        self.mean
    }

    /// Returns the standard deviation of the whole population, as NumPy's `std` gives it.
    pub fn std(&self) -> f64 {
        self.std
    }

    /// Returns the least value, the lower quartile, the median, the upper quartile and the greatest
    /// value.
    pub fn quantiles(&self) -> [f64; 5] {
        self.quantiles
    }
}

#[derive(Default)]
pub(super) struct Sizes(ByName<Histogram>);

/// How often each value occurs.
#[derive(Default)]
struct Histogram(BTreeMap<usize, u64>);

impl Sizes {
    pub(super) fn add(&mut self, graph: &Graph) -> Result<()> {
        let nodes = graph.num_nodes();
        self.0.entry("nodes")?.add(nodes, 1);
        self.0.entry("edges")?.add(graph.num_edges(), 1);
        if !graph.is_typed() {
            return self.add_degrees("degree", graph, nodes);
        }
        let stores = graph.stores();
        for own in &stores {
            match own.store {
                Some(Store::Nodes(_)) => self
                    .0
                    .entry(&own.qualify("nodes"))?
                    .add(own.graph.num_nodes(), 1),
                Some(Store::Edges(_)) => {
                    self.0
                        .entry(&own.qualify("edges"))?
                        .add(own.graph.num_edges(), 1);
                    self.add_degrees(&own.qualify("degree"), &own.graph, own.extent(&stores)[0])?;
                }
                None => {}
            }
        }
        Ok(())
    }

    pub(super) fn join(&mut self, later: Self) -> Result<()> {
        for (name, later) in later.0.entries {
            let own = self.0.entry(&name)?;
            later
                .0
                .into_iter()
                .for_each(|(value, count)| own.add(value, count));
        }
        Ok(())
    }

    pub(super) fn summaries(self) -> Vec<SizeSummary> {
        let entries = self.0.entries.into_iter();
        entries
            .filter_map(|(name, histogram)| histogram.summary(name))
            .collect()
    }

    /// Edges that start at no node are left out.
    fn add_degrees(&mut self, name: &str, graph: &Graph, nodes: usize) -> Result<()> {
        let edge_list = graph.edge_list();
        let Some(ends) = edge_list.as_ref().and_then(|edges| edges.to_i64().ok()) else {
            return Ok(());
        };
        // Sorting takes no memory for each node, of which a graph may claim any number.
        let mut sources = ends[..ends.len() / 2].to_vec();
        sources.retain(|&source| (source as u64) < nodes as u64);
        sources.sort_unstable();
        let histogram = self.0.entry(name)?;
        let mut without_edges = nodes;
        for own in sources.chunk_by(i64::eq) {
            histogram.add(own.len(), 1);
            without_edges -= 1;
        }
        histogram.add(0, without_edges as u64);
        Ok(())
    }
}

impl Histogram {
    fn add(&mut self, value: usize, count: u64) {
        if count > 0 {
            let total = self.0.entry(value).or_default();
            *total = total.saturating_add(count);
        }
    }

    fn summary(&self, name: String) -> Option<SizeSummary> {
        let count = self.0.values().copied().fold(0, u64::saturating_add);
        let last = count.checked_sub(1)?;
        let mean_of = |term: &dyn Fn(f64) -> f64| {
            let terms = self
                .0
                .iter()
                .map(|(&value, &count)| term(value as f64) * count as f64);
            terms.sum::<f64>() / count as f64
        };
        let mean = mean_of(&|value| value);
        let quantile = |share: f64| {
            let rank = share * last as f64;
            let (below, above) = (
                self.at_rank(rank.floor() as u64),
                self.at_rank(rank.ceil() as u64),
            );
            below + (above - below) * rank.fract()
        };
        Some(SizeSummary {
            name,
            count,
            mean,
            std: mean_of(&|value| (value - mean).powi(2)).sqrt(),
            quantiles: [0.0, 0.25, 0.5, 0.75, 1.0].map(quantile),
        })
    }

    /// The value that has `rank` others before it in ascending order.
    fn at_rank(&self, rank: u64) -> f64 {
        let mut seen = 0_u64;
        let mut entries = self.0.iter();
        let found = entries.find(|(_, count)| {
            seen = seen.saturating_add(**count);
            seen > rank
        });
        found
            .or(self.0.last_key_value())
            .map_or(0.0, |(&value, _)| value as f64)
    }
}
