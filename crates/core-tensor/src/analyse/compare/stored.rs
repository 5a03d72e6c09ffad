//! Lets a tensor be compared while it is in its file.

use super::blocks::{Operand, Operands, operand_of};
use crate::model::Layout;
use crate::{Comparison, DType, Result, StoredTensor, ToTensor, Tolerance};

/// Compares values in memory with a tensor in a file. The stored tensor is read in blocks, and its
/// checksum is checked if it has one.
///
/// ```
/// use core_tensor::{TensorFile, TensorView, Tolerance, compare_stored};
///
/// let file = TensorFile::open("tests/fixtures/files/checkpoint.pt")?;
/// let ours = TensorView::new([2, 3], &[0.0_f32, 1.0, 2.0, 3.0, 4.0, 5.0])?;
/// assert!(compare_stored(&ours, &file.get("model.0.weight")?, &Tolerance::torch())?.passed());
/// # Ok::<(), core_tensor::Error>(())
/// ```
///
/// # Errors
/// The stored data is damaged or cannot be read, or a tolerance is negative or NaN.
pub fn compare_stored(
    actual: &(impl ToTensor + ?Sized),
    expected: &StoredTensor,
    tolerance: &Tolerance,
) -> Result<Comparison> {
    expected.verify()?;
    Operands::new(&*operand_of(actual), &expected.for_scanning()?).compare(tolerance)
}

impl Operand for StoredTensor {
    fn dtype(&self) -> DType {
        self.dtype()
    }

    fn layout(&self) -> &Layout {
        self.layout()
    }

    fn read_part<'a>(&'a self, part: &Layout, buffer: &'a mut Vec<u8>) -> Result<&'a [u8]> {
        buffer.resize(part.shape().element_count() * self.dtype().size(), 0);
        self.read_part_into(part, buffer)?;
        Ok(buffer)
    }
}
