//! A checkpoint as a file of named tensors.

use super::names::{Item, Scope, walk};
use super::pickle::NodeId;
use super::{Checkpoint, numbers};
use crate::Result;
use crate::read::{Container, Contents, Format, LeftOut, Reader, StoredTensor};

struct Torch {
    checkpoint: Checkpoint,
    has_numbers: bool,
    nodes: Vec<NodeId>,
}

pub(crate) fn contents(container: Container) -> Result<Contents> {
    let checkpoint = Checkpoint::from_container(container)?;
    Ok(named(&checkpoint, false)?.found_in(checkpoint.source()))
}

fn named(checkpoint: &Checkpoint, has_numbers: bool) -> Result<Contents> {
    let scope = if has_numbers {
        Scope::All
    } else {
        Scope::Tensors
    };
    let (names, nodes): (Vec<_>, _) = walk(checkpoint, scope)?
        .into_iter()
        .filter(|found| is_listed(found.item, has_numbers))
        .map(|found| (found.name, found.value.node_id()))
        .unzip();
    let reader = Torch {
        checkpoint: checkpoint.clone(),
        has_numbers,
        nodes,
    };
    Contents::new(Format::Torch, names, reader)
}

fn is_listed(item: Item, has_numbers: bool) -> bool {
    item == Item::Tensor || has_numbers && item == Item::Numbers
}

impl Reader for Torch {
    fn open(&self, position: usize) -> Result<StoredTensor> {
        let value = self.checkpoint.value(self.nodes[position]);
        if value.is_array() {
            self.checkpoint.tensor_at(value.node_id())
        } else {
            numbers::tensor(value, self.checkpoint.source())
        }
    }

    fn left_out(&self) -> Result<LeftOut> {
        let mut left_out = Vec::new();
        for found in walk(&self.checkpoint, Scope::All)? {
            let what = match found.item {
                item if is_listed(item, self.has_numbers) => continue,
                Item::Attribute => "a tensor that is an attribute of another".to_owned(),
                Item::Derived => "a tensor that its module computes from parameters".to_owned(),
                _ => found.value.describe(),
            };
            left_out.push((found.name, what));
        }
        Ok(left_out)
    }

    fn with_plain_numbers(&self) -> Result<Option<Contents>> {
        named(&self.checkpoint, true).map(Some)
    }
}
