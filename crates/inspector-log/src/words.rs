//! Names in sentences, beside the numbers that all crates write alike.

use core_tensor::escape_controls;
pub(crate) use core_tensor::support::words::*;

/// A communicator by name and id, or by id alone.
pub(crate) fn comm_label(id: &str, name: Option<&str>) -> String {
    let label = name.map_or_else(|| id.to_owned(), |name| format!("{name} ({id})"));
    escape_controls(&label).into_owned()
}
