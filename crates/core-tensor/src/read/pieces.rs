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
        let counts = self
            .pieces
            .iter()
            .map(|(_, one)| one.shape().element_count());
        counts.fold(0, usize::saturating_add) == self.shape.element_count() && !any_overlap(boxes)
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

fn any_overlap(mut boxes: Vec<Vec<Range<usize>>>) -> bool {
    let meet = |(a, b): (&Range<usize>, &Range<usize>)| a.start < b.end && b.start < a.end;
    // Thousands of ranks mostly cut the first axis, so few boxes reach past the next one's start.
    boxes.sort_unstable_by_key(|ranges| ranges.first().map(|rows| rows.start));
    boxes.iter().enumerate().any(|(position, one)| {
        boxes[position + 1..]
            .iter()
            .take_while(|later| one.first().zip(later.first()).is_none_or(meet))
            .any(|later| one.iter().zip(later).all(meet))
    })
}
