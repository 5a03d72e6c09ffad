//! From files to graphs: every form that a dataset can have.

mod collated;
mod collection;
pub(crate) mod compact;
mod containers;
mod cursor;
mod cut;
mod dataset;
mod draft;
mod folder;
mod leaf;
mod part;
mod plain;
mod pt_file;
mod pyg;
mod pyg_store;
mod source;

pub(crate) use cursor::Cursor;
pub use dataset::Dataset;
