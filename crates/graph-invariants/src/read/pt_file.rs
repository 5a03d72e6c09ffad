//! The ways in which one `.pt` file holds graphs.

use core_tensor::Result;
use core_tensor::torch::{Checkpoint, Value, ValueKind};

use super::Reading;
use super::collated::Collated;
use super::collection::Collection;
use super::draft::Draft;
use super::pyg::PygGraph;
use crate::Graph;

#[derive(Debug)]
pub(super) struct PtFile {
    checkpoint: Checkpoint,
    layout: Layout,
}

#[derive(Debug)]
enum Layout {
    Single,
    List(usize),
    Collated(Collated),
}

impl PtFile {
    pub(super) fn new(checkpoint: Checkpoint) -> Result<Self> {
        let layout = Layout::of(checkpoint.root())?;
        Ok(Self { checkpoint, layout })
    }

    pub(super) fn len(&self) -> usize {
        match &self.layout {
            Layout::Single => 1,
            Layout::List(count) => *count,
            Layout::Collated(collated) => collated.len(),
        }
    }

    pub(super) fn read(&self, index: usize, reading: Reading<'_>) -> Result<Graph> {
        let root = self.checkpoint.root();
        let draft = match &self.layout {
            Layout::Single => Draft::of(&PygGraph::new(root)?),
            Layout::List(_) => Draft::of(&PygGraph::new(root.expect_item(index)?)?),
            Layout::Collated(collated) => collated.separate(root, index),
        };
        draft?.read(reading)
    }

    pub(super) fn fingerprint(&self) -> Result<u64> {
        self.checkpoint.fingerprint()
    }
}

impl Layout {
    fn of(root: Value<'_>) -> Result<Self> {
        match root.kind() {
            ValueKind::List | ValueKind::Tuple => match Collated::detect(root)? {
                Some(collated) => Ok(Self::Collated(collated)),
                None => count_graphs(root).map(Self::List),
            },
            _ => PygGraph::lone(root).map(|_| Self::Single),
        }
    }
}

fn count_graphs(list: Value<'_>) -> Result<usize> {
    let mut items = list.items().into_iter().flatten();
    items.try_fold(0, |index, item| match PygGraph::new(item) {
        Ok(_) => Ok(index + 1),
        Err(error) => Err(error.context(format_args!("item {index} of the list"))),
    })
}
