//! The elements of a tensor that is not one stretch of a file.

use std::panic::{RefUnwindSafe, UnwindSafe};

use crate::Result;
use crate::model::Layout;

/// Stands in for a storage, and assembles the elements from chunks, pieces or other dtypes.
pub(crate) trait Elements: Send + Sync + RefUnwindSafe + UnwindSafe {
    /// Reads a part in row-major order.
    fn gather(&self, part: &Layout, out: &mut [u8]) -> Result<()>;

    /// Checks the checksums that `gather` does not.
    fn verify(&self) -> Result<()>;

    /// The shape, in the axes of `part`, of the chunks that can only be read whole.
    fn chunk_shape(&self, _part: &Layout) -> Option<Vec<usize>> {
        None
    }
}
