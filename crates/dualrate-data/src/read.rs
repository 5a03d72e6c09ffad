//! From bytes to scenes, datasets and statistics.

mod dataset;
mod documents;
mod json;
mod jsonl;
mod npz;
mod scene;
mod scene_files;

pub use dataset::Dataset;
pub(crate) use documents::parse_versioned;
pub use documents::read_scene_names;
pub(crate) use json::read_text;
pub(crate) use jsonl::SceneReader;
pub(crate) use scene_files::{SceneFiles, cache_name};
