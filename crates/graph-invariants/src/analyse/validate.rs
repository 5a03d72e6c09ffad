//! Validation: a schema's checks and parity, for one graph or a whole dataset.

mod examine;
mod options;
mod parity;
mod run;
mod selection;

pub use examine::{check_graph, compare_graphs};
pub use options::ValidateOptions;
pub use run::validate;
pub use selection::Selection;
