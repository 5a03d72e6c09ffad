//! Lets a tensor be compared while it is in its file.

use super::blocks::Operand;
use crate::model::Layout;
use crate::{DType, Result, StoredTensor};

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
