//! Decides which graphs share a block. How they arrive changes no decision.

use std::mem;

use super::bases::{Bases, Family};
use crate::model::compact::block::BLOCK_GRAPHS;
use crate::{Attribute, Graph, Value};

/// Enough to compress well, and little enough to decode for the sake of one graph.
const BLOCK_BYTES: usize = 1 << 20;
/// About what an attribute takes besides its data.
const ATTRIBUTE_BYTES: usize = 64;
/// Smaller poses, and smaller repeated tensors, share enough within a block.
const MIN_POSE_BYTES: usize = 32 << 10;
const MIN_REPEATED_BYTES: usize = 256 << 10;

/// The graphs of one block.
#[derive(Debug)]
pub(super) struct Planned {
    pub(super) first: usize,
    pub(super) graphs: Vec<Graph>,
    pub(super) form: Form,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Form {
    Columns,
    Record { base: Option<usize>, deflates: bool },
}

#[derive(Debug)]
pub(super) struct Planner {
    version: u8,
    shard_graphs: usize,
    bases: Bases,
    /// The number of graphs so far, and of those that have a base.
    len: usize,
    with_base: usize,
    /// The block that still has room.
    open: Vec<Graph>,
    open_bytes: usize,
    ready: Vec<Planned>,
}

impl Planner {
    pub(super) fn new(version: u8, shard_graphs: usize) -> Self {
        Self {
            version,
            shard_graphs,
            bases: Bases::default(),
            len: 0,
            with_base: 0,
            open: Vec::new(),
            open_bytes: 0,
            ready: Vec::new(),
        }
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    pub(super) fn push(&mut self, graph: Graph) {
        let bytes = weight(&graph);
        let form = self.form_of(&graph, bytes);
        if self.open_bytes + bytes > BLOCK_BYTES || matches!(form, Form::Record { .. }) {
            self.close(Form::Columns);
        }
        self.open.push(graph);
        self.open_bytes += bytes;
        self.len += 1;
        let is_full = self.open_bytes >= BLOCK_BYTES
            || self.open.len() == BLOCK_GRAPHS.most()
            || self.len.is_multiple_of(self.shard_graphs);
        if is_full || matches!(form, Form::Record { .. }) {
            self.close(form);
        }
    }

    /// The blocks that are complete, or at the end all of them.
    pub(super) fn take(&mut self, is_end: bool) -> Vec<Planned> {
        if is_end {
            self.close(Form::Columns);
        }
        mem::take(&mut self.ready)
    }

    fn form_of(&mut self, graph: &Graph, bytes: usize) -> Form {
        if self.version == 1 {
            let base = self.choose_base(graph);
            return Form::Record {
                base,
                deflates: false,
            };
        }
        if bytes < MIN_POSE_BYTES
            || !graph
                .attributes()
                .all(|(_, attribute)| fits_record(attribute))
        {
            return Form::Columns;
        }
        if graph.tensor("y_grt").is_some() {
            // Where most poses copy their protein, deflating the rest costs more time than it is worth.
            let deflates = self.len >= 4 && self.with_base * 4 < self.len * 3;
            return Form::Record {
                base: self.choose_base(graph),
                deflates,
            };
        }
        let may_repeat = Family::tensor(graph)
            .is_some_and(|tensor| tensor.len() * tensor.dtype().size() >= MIN_REPEATED_BYTES);
        match may_repeat.then(|| self.choose_base(graph)).flatten() {
            Some(base) => Form::Record {
                base: Some(base),
                deflates: true,
            },
            None => Form::Columns,
        }
    }

    fn choose_base(&mut self, graph: &Graph) -> Option<usize> {
        let base = self.bases.choose(self.len, Family::of(graph)?);
        self.with_base += usize::from(base.is_some());
        base
    }

    fn close(&mut self, form: Form) {
        if !self.open.is_empty() {
            self.open_bytes = 0;
            let first = self.len - self.open.len();
            self.ready.push(Planned {
                first,
                graphs: mem::take(&mut self.open),
                form,
            });
        }
    }
}

/// Whether a record of format 1 can hold an attribute.
pub(super) fn fits_record(attribute: &Attribute) -> bool {
    match attribute {
        Attribute::Tensor(tensor) => !tensor.dtype().is_text(),
        Attribute::Value(_) => true,
        _ => false,
    }
}

/// About the memory that a graph takes.
pub(crate) fn weight(graph: &Graph) -> usize {
    let besides_tensors = |(_, attribute): (&str, &Attribute)| match attribute {
        Attribute::Value(value) => value.size(size_of::<Value>()),
        Attribute::Nested(nested) => ATTRIBUTE_BYTES * (1 + nested.0.leaves().len()),
        _ => ATTRIBUTE_BYTES,
    };
    graph.tensor_bytes() + graph.attributes().map(besides_tensors).sum::<usize>()
}
