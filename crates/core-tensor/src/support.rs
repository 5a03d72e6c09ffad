//! The chores that the Assay crates and their binaries share.
//!
//! This module is no part of the public API, and may change in any release. The crates that use it
//! depend on exactly one version of this one.

pub mod digits;
mod document;
mod errors;
mod folder;
mod limit;
mod parallel;
#[cfg(feature = "files")]
mod safetensors_layout;
mod temporary;
pub mod words;

pub use crate::__error_type as error_type;
pub use crate::io::atomic_file::close;
pub use crate::io::destination::{is_standard_output, standard_output_is_taken};
pub use crate::io::find_files::{Found, search_folder};
pub use crate::io::identity::{FileId, file_id, is_same_file, refuse_to_overwrite};
pub use crate::io::scratch::Scratch;
pub use document::{check_version, json_version, parse_json, write_json};
pub use errors::{InFile, in_file, require_positive};
pub use folder::{Listed, list_folder, natural_key, strip_suffix_in_any_case};
pub use limit::{Limit, reserve};
pub use parallel::{for_each_in_order, try_map};
#[cfg(feature = "files")]
pub use safetensors_layout::SafetensorsLayout;
pub use temporary::{copy_to_temporary, temporary_error, temporary_file};
