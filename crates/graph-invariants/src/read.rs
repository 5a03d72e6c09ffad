//! From files to graphs: every form that a dataset can have.

mod collated;
mod collection;
mod dataset;
mod draft;
mod folder;
mod plain;
mod pt_file;
mod pyg;

pub use dataset::Dataset;

/// How much of a `.pt` file's storages is checked against their CRCs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Crc {
    /// Those that are read whole anyway, so that one graph costs one graph's reading.
    WholeStorages,
    /// Also those that a tensor is only a part of. Each is checked once.
    AllStorages,
}
