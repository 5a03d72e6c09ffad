//! From files to graphs: every form that a dataset can have.

mod collated;
mod collection;
pub(crate) mod compact;
mod dataset;
mod draft;
mod folder;
mod plain;
mod pt_file;
mod pyg;

pub use dataset::Dataset;

use crate::Graph;

/// How a graph is read from a `.pt` file.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Reading<'a> {
    /// Whether to check the CRC also of storages that a tensor is only a part of, each one once.
    /// Without this, one graph costs one graph's reading.
    pub(crate) is_thorough: bool,
    /// A graph that this one probably equals. Tensors are compared with its own as they stream by,
    /// and shared with it if they are identical, so they need no memory.
    pub(crate) hint: Option<&'a Graph>,
}
