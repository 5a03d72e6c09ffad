//! The names in the stored formats. They can never change.

pub(crate) const VERSION_KEY: &str = "version";
pub(crate) const NAMES_KEY: &str = "names";
pub(crate) const CHECKSUMS_KEY: &str = "crc32";

/// In the order of [`Role::ALL`](super::Role::ALL).
pub(crate) const ARRAYS: [&str; 3] = ["inputs", "targets", "masks"];
pub(crate) const MEAN: &str = "target_mean";
pub(crate) const STD: &str = "target_std";
pub(crate) const COORDINATES: &str = "coordinates";
pub(crate) const FIELD_INDICES: &str = "field_indices";
pub(crate) const COORDINATE_INDICES: &str = "coordinate_indices";
