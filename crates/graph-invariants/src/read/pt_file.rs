//! One `.pt` file or pickle, whose graphs may lie in several places.

use std::ops::Range;

use core_tensor::Result;
use core_tensor::support::try_map;
use core_tensor::torch::Checkpoint;

use super::collection::{Collection, value_at};
use super::containers::find_parts;
use super::draft::read_graph;
use super::part::{Holder, Part};
use super::pyg::PygGraph;
use super::source::{Reading, Source};
use crate::Graph;

#[derive(Debug)]
pub(super) struct PtFile {
    checkpoint: Checkpoint,
    parts: Vec<Part>,
    /// Where each part's graphs end.
    ends: Vec<usize>,
    warnings: Vec<String>,
}

impl PtFile {
    pub(super) fn new(checkpoint: Checkpoint, split: Option<String>) -> Result<Self> {
        let (parts, warnings) = find_parts(checkpoint.root(), split)?;
        let ends = parts.iter().scan(0, |end, part| {
            *end += part.len();
            Some(*end)
        });
        Ok(Self {
            ends: ends.collect(),
            checkpoint,
            parts,
            warnings,
        })
    }

    /// The part that holds a graph, and the index of that part's first graph.
    fn part_of(&self, index: usize) -> (&Part, usize) {
        let place = self.ends.partition_point(|&end| end <= index);
        (
            &self.parts[place],
            self.ends[place] - self.parts[place].len(),
        )
    }
}

impl Source for PtFile {
    fn len(&self) -> usize {
        self.ends.last().copied().unwrap_or(0)
    }

    fn run_end(&self, index: usize) -> usize {
        match self.part_of(index) {
            (
                Part {
                    holder: Holder::Collated(collated),
                    subset: None,
                    ..
                },
                first,
            ) => first + collated.run_end(index - first, usize::MAX),
            _ => index + 1,
        }
    }

    fn read(&self, wanted: Range<usize>, reading: Reading<'_>) -> Result<Vec<Graph>> {
        let (part, first) = self.part_of(wanted.start);
        let own = match &part.subset {
            Some(subset) => subset[wanted.start - first]..subset[wanted.start - first] + 1,
            None => wanted.start - first..wanted.end - first,
        };
        let split = part.split.as_deref();
        let graph = match &part.holder {
            Holder::Collated(collated) => return collated.read(&self.checkpoint, own, reading),
            Holder::Graph(id) => PygGraph::item(value_at(&self.checkpoint, *id))?,
            Holder::List { id, .. } => {
                PygGraph::item(value_at(&self.checkpoint, *id).expect_item(own.start)?)?
            }
        };
        Ok(vec![
            read_graph(&graph, split, reading)?.with_source(part.name.clone()),
        ])
    }

    fn verify_shared(&self) -> Result<()> {
        let collated = self.parts.iter().filter_map(|part| match &part.holder {
            Holder::Collated(collated) => Some(collated),
            _ => None,
        });
        try_map(Vec::from_iter(collated), |collated| collated.verify()).map(drop)
    }

    fn fingerprint(&self) -> Result<u64> {
        self.checkpoint.fingerprint()
    }

    fn warnings(&self) -> &[String] {
        &self.warnings
    }
}
