//! What is kept of each graph: 128 bits for its tensors, and as many for its labels.

use std::collections::BTreeSet;
use std::sync::Arc;

use core_tensor::{Error, Result, Tensor};
use twox_hash::XxHash3_128;

use super::DuplicatesOptions;
use crate::model::{Outline, StoredValue};
use crate::{Attribute, Graph};

#[derive(Default)]
pub(super) struct Digests {
    pub(super) graphs: Vec<Digest>,
    /// The attributes that went into the digests.
    pub(super) compared: BTreeSet<String>,
    pub(super) labels: BTreeSet<String>,
    pub(super) num_without_tensors: usize,
}

pub(super) struct Digest {
    pub(super) content: u128,
    /// `None` for a graph without labels, which conflicts with none.
    pub(super) labels: Option<u128>,
    pub(super) index: usize,
    pub(super) source: Option<Box<str>>,
    pub(super) outline: Arc<Outline>,
}

impl Digests {
    pub(super) fn add(
        &mut self,
        index: usize,
        graph: &Graph,
        options: &DuplicatesOptions,
    ) -> Result<()> {
        let (mut content, mut labels) = (Vec::new(), Vec::new());
        for (name, attribute) in graph.attributes() {
            let own_name = graph.outline().locate(name).1;
            let is_among =
                |names: &BTreeSet<String>| names.contains(name) || names.contains(own_name);
            let (digests, names) = match attribute {
                _ if is_among(&options.ignored) => continue,
                Attribute::Undecoded(cause) => {
                    return Err(
                        Error::unsupported(cause).context(format_args!("attribute `{name}`"))
                    );
                }
                Attribute::Opaque(_) => continue,
                _ if is_among(&options.labels) => (&mut labels, &mut self.labels),
                Attribute::Value(_) => continue,
                _ => (&mut content, &mut self.compared),
            };
            digests.push(digest_of(name, attribute));
            if !names.contains(name) {
                names.insert(name.to_owned());
            }
        }
        if content.is_empty() {
            self.num_without_tensors += 1;
            return Ok(());
        }
        content.push(graph.num_nodes() as u128);
        // Graphs mostly have an outline each, though it is the same, and one is enough to keep.
        let earlier = self.graphs.last().map(|earlier| &earlier.outline);
        let outline = earlier
            .filter(|earlier| earlier.split == graph.outline().split)
            .unwrap_or(graph.outline());
        self.graphs.push(Digest {
            content: combine(content),
            labels: (!labels.is_empty()).then(|| combine(labels)),
            index,
            source: graph.source().map(Box::from),
            outline: Arc::clone(outline),
        });
        Ok(())
    }

    pub(super) fn join(mut self, later: Self) -> Self {
        self.graphs.extend(later.graphs);
        self.compared.extend(later.compared);
        self.labels.extend(later.labels);
        self.num_without_tensors += later.num_without_tensors;
        self
    }
}

fn digest_of(name: &str, attribute: &Attribute) -> u128 {
    let text = |text: &str| XxHash3_128::oneshot(text.as_bytes());
    let mut parts = vec![text(name)];
    let mut add_tensor = |tensor: &Tensor| {
        parts.extend([
            text(&tensor.dtype().to_string()),
            tensor.shape().len() as u128,
        ]);
        parts.extend(tensor.shape().iter().map(|&length| length as u128));
        parts.push(XxHash3_128::oneshot(&tensor.bytes()));
    };
    match attribute {
        Attribute::Tensor(tensor) => add_tensor(tensor),
        Attribute::Nested(nested) => {
            let structure = nested.0.map(add_tensor);
            parts.push(text(&format!("{structure:?}")));
        }
        Attribute::Value(value) => parts.push(text(&format!("{:?}", StoredValue::from(value)))),
        Attribute::Opaque(_) | Attribute::Undecoded(_) => {}
    }
    in_order(&parts)
}

/// The order of a graph's attributes does not matter.
fn combine(mut digests: Vec<u128>) -> u128 {
    digests.sort_unstable();
    in_order(&digests)
}

fn in_order(digests: &[u128]) -> u128 {
    let bytes: Vec<_> = digests.iter().map(|digest| digest.to_le_bytes()).collect();
    XxHash3_128::oneshot(bytes.as_flattened())
}
