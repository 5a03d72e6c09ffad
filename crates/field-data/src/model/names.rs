//! The names in the stored formats. They can never change.

use super::Role;

pub(crate) const VERSION_KEY: &str = "version";
pub(crate) const NAMES_KEY: &str = "names";
pub(crate) const CHECKSUMS_KEY: &str = "crc32";
/// Present if statistics leave out the points where the mask is 0.
pub(crate) const MASKED_KEY: &str = "nan_outside_mask";

pub(crate) const INPUTS: &str = "inputs";
pub(crate) const TARGETS: &str = "targets";
pub(crate) const MASKS: &str = "masks";
/// In the order of [`Role::ALL`].
pub(crate) const ARRAYS: [&str; 3] = [INPUTS, TARGETS, MASKS];
pub(crate) const MEAN: &str = "target_mean";
pub(crate) const STD: &str = "target_std";
pub(crate) const COORDINATES: &str = "coordinates";
pub(crate) const FIELD_INDICES: &str = "field_indices";
pub(crate) const COORDINATE_INDICES: &str = "coordinate_indices";

/// What a file says of its inputs, or of its targets: two metadata keys and two tensors.
pub(crate) struct RoleNames {
    pub(crate) shape: &'static str,
    pub(crate) channel_axis: &'static str,
    pub(crate) offset: &'static str,
    pub(crate) scale: &'static str,
}

/// A mask has the shape of its target.
pub(crate) fn of(role: Role) -> RoleNames {
    match role {
        Role::Input => RoleNames {
            shape: "input_shape",
            channel_axis: "input_channel_axis",
            offset: "input_offset",
            scale: "input_scale",
        },
        Role::Target | Role::Mask => RoleNames {
            shape: "target_shape",
            channel_axis: "target_channel_axis",
            offset: "target_offset",
            scale: "target_scale",
        },
    }
}
