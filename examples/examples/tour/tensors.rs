//! The tour of `core-tensor`.

use std::path::Path;

pub(crate) fn run(_data: &Path, _scratch: &Path) -> core_tensor::Result<()> {
    Ok(())
}
