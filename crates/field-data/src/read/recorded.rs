//! The shape of a field, as the metadata of this crate's files records it.

use core_tensor::{Error, Result, TensorFile};

use crate::FieldShape;
use crate::model::{Role, names};

pub(super) fn recorded_shape(file: &TensorFile, role: Role) -> Result<Option<FieldShape>> {
    let keys = names::of(role);
    let Some(lengths) = file.metadata(keys.shape) else {
        return Ok(None);
    };
    let parse = || -> Option<FieldShape> {
        let shape = FieldShape::new(serde_json::from_str::<Vec<usize>>(lengths).ok()?).ok()?;
        match file.metadata(keys.channel_axis) {
            Some(axis) => shape.with_channel_axis(axis.parse().ok()?).ok(),
            None => Some(shape),
        }
    };
    let invalid = || Error::malformed(format_args!("the metadata's {} is not valid", keys.shape));
    parse().map(Some).ok_or_else(invalid)
}
