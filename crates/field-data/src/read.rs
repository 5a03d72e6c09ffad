//! From folders and files to typed values.

mod array_path;
mod field_file;
mod folder;
mod load;
mod options;
mod stored;

pub use array_path::ArrayPath;
pub use options::{SplitOptions, SplitSpec};

pub(crate) use field_file::{Misfit, Role, Rows, RowsMut, read_field};
pub(crate) use folder::Folder;
pub(crate) use stored::names;
