//! A checkpoint or a TorchScript module as a file of named tensors.

use super::found::{Found, Item};
use super::names::{Scope, walk};
use super::pickle::NodeId;
use super::{Checkpoint, numbers};
use crate::Result;
use crate::read::{Container, Contents, Format, LeftOut, Reader, StoredTensor};

#[derive(Clone)]
struct Torch {
    checkpoint: Checkpoint,
    /// Present in TorchScript, where freezing moves all weights among them.
    constants: Option<Checkpoint>,
    has_numbers: bool,
    /// Each tensor, with the pickle that it is in.
    nodes: Vec<(Checkpoint, NodeId)>,
}

pub(crate) fn contents(container: Container) -> Result<Contents> {
    let checkpoint = Checkpoint::from_container(container)?;
    let reader = Torch {
        constants: checkpoint.constants()?,
        checkpoint: checkpoint.clone(),
        has_numbers: false,
        nodes: Vec::new(),
    };
    Ok(reader.into_contents()?.found_in(checkpoint.source()))
}

impl Torch {
    fn into_contents(self) -> Result<Contents> {
        let scope = if self.has_numbers {
            Scope::All
        } else {
            Scope::Tensors
        };
        let (names, nodes): (Vec<_>, _) = (self.find(scope)?.into_iter())
            .filter(|(_, found)| self.lists(found.item))
            .map(|(pickle, found)| (found.name, (pickle.clone(), found.value.node_id())))
            .unzip();
        let format = match self.constants {
            Some(_) => Format::TorchScript,
            None => Format::Torch,
        };
        Contents::new(format, names, Self { nodes, ..self })
    }

    fn find(&self, scope: Scope) -> Result<Vec<(&Checkpoint, Found<'_>)>> {
        let own = walk(&self.checkpoint, scope)?.into_iter();
        let mut all = Vec::from_iter(own.map(|found| (&self.checkpoint, found)));
        if let Some(constants) = &self.constants {
            // tch writes `|` for the `.` that the name of an attribute cannot have.
            for (_, found) in &mut all {
                found.name = found.name.replace('|', ".");
            }
            // The module's code calls them so.
            for mut found in walk(constants, scope)? {
                found.name.insert_str(0, "CONSTANTS.c");
                all.push((constants, found));
            }
        }
        Ok(all)
    }

    fn lists(&self, item: Item) -> bool {
        item == Item::Tensor || self.has_numbers && item == Item::Numbers
    }
}

impl Reader for Torch {
    fn open(&self, position: usize) -> Result<StoredTensor> {
        let (checkpoint, node) = &self.nodes[position];
        let value = checkpoint.value(*node);
        if value.is_array() {
            checkpoint.tensor_at(*node)
        } else {
            numbers::tensor(value, checkpoint.source())
        }
    }

    fn left_out(&self) -> Result<LeftOut> {
        let mut left_out = Vec::new();
        for (_, found) in self.find(Scope::All)? {
            let what = match found.item {
                item if self.lists(item) => continue,
                Item::Attribute => "a tensor that is an attribute of another".to_owned(),
                Item::Derived => "a tensor that its module computes from parameters".to_owned(),
                _ => found.value.describe(),
            };
            left_out.push((found.name, what));
        }
        Ok(left_out)
    }

    fn with_plain_numbers(&self) -> Result<Option<Contents>> {
        let mut reader = self.clone();
        reader.has_numbers = true;
        reader.into_contents().map(Some)
    }
}
