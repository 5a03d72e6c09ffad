//! From bytes to scenes, datasets and statistics.

mod archive;
mod dataset;
mod documents;
mod json;
mod jsonl;
mod npz;
mod scene;
mod scene_files;
mod scene_names;
mod selection;
mod splits;

pub(crate) use archive::Archive;
pub use dataset::Dataset;
pub(crate) use documents::parse_versioned;
pub use documents::read_scene_names;
pub(crate) use json::read_text;
pub(crate) use jsonl::SceneReader;
pub(crate) use scene_files::{Input, SceneFiles};
pub(crate) use scene_names::{CacheNames, cache_name};
pub use selection::Selection;
pub(crate) use splits::Splits;
