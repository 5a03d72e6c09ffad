//! From folders and files to typed values.

mod array_path;
mod checksums;
mod config;
mod field_file;
mod folder;
mod options;
mod stored;

pub use array_path::ArrayPath;
pub use config::*;
pub use options::{SplitOptions, SplitSpec};

pub(crate) use field_file::{Mismatch, Rows, RowsMut, read_field};
pub(crate) use folder::Folder;
