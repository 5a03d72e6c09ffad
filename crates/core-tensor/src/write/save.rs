//! What every writer does with a path.

use std::path::Path;

use crate::Result;
use crate::io::AtomicFile;
use crate::support::InFile;

/// Writes a file whole or not at all.
pub(super) fn save(path: &Path, write: impl FnOnce(&mut AtomicFile) -> Result<()>) -> Result<()> {
    let mut file = AtomicFile::create(path)?;
    write(&mut file).in_file(path)?;
    file.commit()
}
