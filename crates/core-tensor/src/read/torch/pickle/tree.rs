//! What a pickle describes. Nodes refer to each other by number, so sharing and cycles cost
//! nothing, and no depth of nesting makes dropping them recurse.

use std::ops::Range;

use super::span::Span;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct NodeId(pub(crate) u32);

/// Ranges point into the pools of the [`Pickle`].
#[derive(Debug)]
pub(crate) enum Node {
    None,
    Bool(bool),
    Int(i64),
    /// Two's complement, little-endian, of more than eight bytes.
    Long(Range<usize>),
    Float(f64),
    Text(Range<usize>),
    Bytes(Range<usize>),
    /// Bytes that were left in the file.
    Span(Box<Span>),
    Tuple(Range<usize>),
    List(Vec<NodeId>),
    Set(Vec<NodeId>),
    /// Keys and values in turn.
    Dict(Vec<NodeId>),
    /// `module.name`, as text.
    Global(Range<usize>),
    PersistentId(NodeId),
    Object(Box<Object>),
}

/// The result of a call that was never made.
#[derive(Debug)]
pub(crate) struct Object {
    pub(crate) callable: NodeId,
    pub(crate) arguments: NodeId,
    pub(crate) keywords: Option<NodeId>,
    pub(crate) state: Option<NodeId>,
    pub(crate) items: Vec<NodeId>,
    pub(crate) entries: Vec<NodeId>,
}

#[derive(Debug, Default)]
pub(crate) struct Pickle {
    pub(super) nodes: Vec<Node>,
    pub(super) texts: String,
    pub(super) blobs: Vec<u8>,
    pub(super) tuples: Vec<NodeId>,
    pub(crate) root: NodeId,
}

impl Pickle {
    pub(crate) fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id.0 as usize]
    }

    pub(super) fn node_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.nodes[id.0 as usize]
    }

    pub(crate) fn ids(&self) -> impl ExactSizeIterator<Item = NodeId> + use<> {
        (0..self.nodes.len() as u32).map(NodeId)
    }

    /// The limit on operations keeps the number of nodes within `u32`.
    pub(super) fn add(&mut self, node: Node) -> NodeId {
        self.nodes.push(node);
        NodeId(self.nodes.len() as u32 - 1)
    }

    pub(super) fn pool_text(&mut self, text: &str) -> Range<usize> {
        self.texts.push_str(text);
        self.texts.len() - text.len()..self.texts.len()
    }

    pub(super) fn pool_bytes(&mut self, bytes: &[u8]) -> Range<usize> {
        self.blobs.extend_from_slice(bytes);
        self.blobs.len() - bytes.len()..self.blobs.len()
    }

    pub(super) fn add_tuple(&mut self, items: &[NodeId]) -> NodeId {
        self.tuples.extend_from_slice(items);
        self.add(Node::Tuple(
            self.tuples.len() - items.len()..self.tuples.len(),
        ))
    }

    pub(crate) fn text(&self, id: NodeId) -> Option<&str> {
        match self.node(id) {
            Node::Text(range) => Some(&self.texts[range.clone()]),
            _ => None,
        }
    }

    /// Text counts too, since Python 2 had one type for both.
    pub(crate) fn bytes(&self, id: NodeId) -> Option<&[u8]> {
        match self.node(id) {
            Node::Bytes(range) => Some(&self.blobs[range.clone()]),
            Node::Span(span) => span.bytes(),
            _ => self.text(id).map(str::as_bytes),
        }
    }

    pub(crate) fn span(&self, id: NodeId) -> Option<&Span> {
        match self.node(id) {
            Node::Span(span) => Some(span),
            _ => None,
        }
    }

    pub(crate) fn integer(&self, id: NodeId) -> Option<i128> {
        match self.node(id) {
            Node::Int(value) => Some((*value).into()),
            Node::Long(range) => signed_integer(&self.blobs[range.clone()]),
            _ => None,
        }
    }

    pub(crate) fn size(&self, id: NodeId) -> Option<usize> {
        self.integer(id)?.try_into().ok()
    }

    pub(crate) fn sizes(&self, id: NodeId) -> Option<Vec<usize>> {
        self.sequence(id)?
            .iter()
            .map(|&item| self.size(item))
            .collect()
    }

    pub(crate) fn sequence(&self, id: NodeId) -> Option<&[NodeId]> {
        match self.node(id) {
            Node::Tuple(range) => Some(&self.tuples[range.clone()]),
            Node::List(items) | Node::Set(items) => Some(items),
            _ => None,
        }
    }

    /// The pairs of a dict, or of an object that was given some.
    pub(crate) fn entries(&self, id: NodeId) -> Option<&[[NodeId; 2]]> {
        match self.node(id) {
            Node::Dict(entries) => Some(entries.as_chunks().0),
            Node::Object(object) if !object.entries.is_empty() => {
                Some(object.entries.as_chunks().0)
            }
            _ => None,
        }
    }

    pub(crate) fn get(&self, id: NodeId, key: &str) -> Option<NodeId> {
        let mut entries = self.entries(id)?.iter();
        entries
            .rfind(|[name, _]| self.text(*name) == Some(key))
            .map(|[_, value]| *value)
    }

    pub(crate) fn global(&self, id: NodeId) -> Option<&str> {
        match self.node(id) {
            Node::Global(range) => Some(&self.texts[range.clone()]),
            _ => None,
        }
    }

    pub(crate) fn object(&self, id: NodeId) -> Option<&Object> {
        match self.node(id) {
            Node::Object(object) => Some(object),
            _ => None,
        }
    }

    /// The name of what was called to make an object, and the arguments.
    pub(crate) fn call(&self, id: NodeId) -> Option<(&str, &[NodeId])> {
        let object = self.object(id)?;
        self.global(object.callable)
            .zip(self.sequence(object.arguments))
    }
}

/// Little-endian two's complement, if it fits.
pub(super) fn signed_integer(bytes: &[u8]) -> Option<i128> {
    let is_negative = bytes.last().is_some_and(|&top| top >= 0x80);
    let mut wide = [if is_negative { 0xff } else { 0 }; 16];
    wide.get_mut(..bytes.len())?.copy_from_slice(bytes);
    Some(i128::from_le_bytes(wide))
}
