//! From bytes to scenes, datasets and statistics.

mod dataset;
mod documents;
mod json;
mod jsonl;
mod npz;
mod scene;

pub use dataset::Dataset;
pub(crate) use dataset::strip_suffix_in_any_case;
pub(crate) use documents::parse_versioned;
pub use documents::read_scene_names;
pub(crate) use json::{parse_document, read_text};
pub(crate) use jsonl::SceneReader;
