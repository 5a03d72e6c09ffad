//! From folders and files to typed values.

mod array_path;
mod checksums;
pub(crate) mod config;
mod folder;
mod lookup;
mod options;
mod recorded;
mod rows;
mod schema;
mod slices;
mod split_reader;
mod stack;
mod stored;
mod stored_array;
mod strided;

pub use array_path::ArrayPath;
pub use options::{SplitOptions, SplitSpec};

pub(crate) use rows::{Flaw, Flaws, Rows, RowsMut, take_fields};
pub(crate) use split_reader::SplitReader;
pub(crate) use stored::open_statistics;
pub(crate) use stored_array::{BLOCK, StoredArray};
