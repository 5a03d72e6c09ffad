//! A tensor that is put together from smaller ones.

use super::region::Region;
use super::{Elements, StoredTensor};
use crate::model::{Layout, StridedCopy, zeroed};
use crate::{Result, Shape};

/// Pieces that cover a row-major array, each element once.
pub(super) struct Pieces {
    pub(super) shape: Shape,
    /// Each with the index of its first element.
    pub(super) pieces: Vec<(Vec<usize>, StoredTensor)>,
}

impl Elements for Pieces {
    fn gather(&self, part: &Layout, out: &mut [u8]) -> Result<()> {
        let region = Region::of(part, &self.shape)?;
        for (origin, piece) in &self.pieces {
            let Some(overlap) = region.overlap(origin, piece.layout())? else {
                continue;
            };
            let (wanted, size) = (piece.with_layout(overlap.source), piece.dtype().size());
            if let Some(range) = overlap.target.contiguous_range() {
                wanted.read_checked(&mut out[range.start * size..range.end * size])?;
                continue;
            }
            let mut bytes = zeroed(wanted.byte_len() as usize)?;
            wanted.read_checked(&mut bytes)?;
            let packed = Layout::row_major(wanted.shape().clone());
            StridedCopy::between(&packed, &overlap.target, size).apply(&bytes, out);
        }
        Ok(())
    }

    fn verify(&self) -> Result<()> {
        self.pieces.iter().try_for_each(|(_, piece)| piece.verify())
    }
}
