//! Files that carry the name of a data file but are none.

use crate::{Error, Result};

/// How many first bytes tell every format that we know.
pub(crate) const HEAD_LEN: usize = 32;

/// Says what a file really is, if its first bytes are those of a well-known stand-in.
pub(crate) fn refuse_look_alike(head: &[u8]) -> Result<()> {
    if head.starts_with(b"version https://git-lfs") {
        return Err(Error::malformed(
            "this is a Git LFS pointer, not the data; run `git lfs pull`",
        ));
    }
    if head.starts_with(&[0x00, 0x05, 0x16, 0x07]) {
        return Err(Error::malformed(
            "this is macOS metadata (an AppleDouble `._` file), not the data",
        ));
    }
    Ok(())
}
