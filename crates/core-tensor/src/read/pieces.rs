//! A tensor that is put together from smaller ones.

use std::ops::Range;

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

impl Pieces {
    /// Whether the pieces lie inside the array, do not overlap, and leave no gap.
    pub(super) fn cover_the_array(&self) -> bool {
        let mut boxes = Vec::new();
        for (origin, piece) in &self.pieces {
            let ranges = origin.iter().zip(&**piece.shape());
            let ranges = Vec::from_iter(ranges.map(|(&at, &len)| at..at.saturating_add(len)));
            let mut axes = ranges.iter().zip(&*self.shape);
            if [origin.len(), piece.shape().len()] != [self.shape.len(); 2]
                || axes.any(|(range, &len)| range.end > len)
            {
                return false;
            }
            boxes.push(ranges);
        }
        let meet = |a: &[Range<usize>], b: &[Range<usize>]| {
            a.iter()
                .zip(b)
                .all(|(a, b)| a.start < b.end && b.start < a.end)
        };
        let counts = self
            .pieces
            .iter()
            .map(|(_, one)| one.shape().element_count());
        counts.fold(0, usize::saturating_add) == self.shape.element_count()
            && (1..boxes.len()).all(|i| boxes[..i].iter().all(|other| !meet(other, &boxes[i])))
    }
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
