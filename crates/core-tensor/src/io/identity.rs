//! Tells whether two paths lead to one file.

use std::path::Path;

pub use file_id::{FileId, get_file_id as file_id};

use crate::{Error, Result};

/// Whether both paths exist and lead to one file, through any links. Neither is opened.
pub fn is_same_file(one: impl AsRef<Path>, other: impl AsRef<Path>) -> bool {
    file_id(one).is_ok_and(|one| file_id(other).is_ok_and(|other| one == other))
}

/// Refuses an output that would replace one of `inputs`. Standard input is `/dev/stdin`.
///
/// The inputs are looked at only if `output` is an existing ordinary file.
///
/// # Errors
/// [`InvalidArgument`](crate::ErrorKind::InvalidArgument) if it would.
pub fn refuse_to_overwrite(
    output: impl AsRef<Path>,
    inputs: impl IntoIterator<Item = impl AsRef<Path>>,
) -> Result<()> {
    let output = output.as_ref();
    let Some(existing) = file_id(output).ok().filter(|_| output.is_file()) else {
        return Ok(());
    };
    let mut inputs = inputs.into_iter();
    if inputs.any(|input| file_id(input).is_ok_and(|input| input == existing)) {
        let message = "this file is an input, and the output would replace it; choose another";
        return Err(Error::invalid_argument(message).with_path(output));
    }
    Ok(())
}
