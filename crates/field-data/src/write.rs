//! From values to files.

mod json;
#[cfg(feature = "plot")]
pub(crate) mod plot;
mod prepare;
mod python_json;
mod saved;
mod tensor_output;

pub use json::{save_json, write_json};
pub use prepare::{PrepareOptions, PrepareReport, prepare};
pub use saved::save_coordinate_features;
