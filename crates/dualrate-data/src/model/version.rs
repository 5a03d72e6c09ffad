//! The version that the stored formats carry.

use std::fmt::Display;

use crate::{Error, Result};

pub(crate) const FORMAT_VERSION: u32 = 1;

pub(crate) fn require_known_version<V: Display + PartialEq + From<u32>>(version: V) -> Result<()> {
    if version == V::from(FORMAT_VERSION) {
        return Ok(());
    }
    Err(Error::unsupported(format_args!(
        "the file has format version {version}, and this release reads version {FORMAT_VERSION}"
    )))
}
