//! Reading an array a few rows at a time.

use std::sync::Arc;

use core_tensor::Result;

use super::{Source, StoredArray};
use crate::read::slices::Pick;

/// About this many values are worked on at a time, so that they stay in a core's cache.
pub(crate) const BLOCK: usize = 1 << 16;
/// A block that cuts through compressed chunks takes this many, since two of them are inflated twice.
const CHUNKS_IF_UNALIGNED: usize = 4;

impl StoredArray {
    /// The same elements, made ready for many reads of a few rows each. A column-major array, as
    /// in any `.mat` file, is copied in row-major order. [`verify`](Self::verify) the original.
    pub(crate) fn for_rows(&self) -> Result<Self> {
        let mut kept = self.picks.clone();
        let source = match &*self.source {
            Source::Tensor(tensor, _) if !kept.is_empty() && !self.shape.contains(&0) => {
                // Starting at a whole chunk lets `chunk_rows` tell whether blocks will.
                let rows = kept[0].span();
                kept[0] = Pick::all(rows.end)
                    .within(rows.start - rows.start % tensor.chunk_rows()..rows.end, 1);
                let part = self.with_picks(kept.clone()).narrowed(tensor)?;
                Source::Tensor(part.for_rows()?, None)
            }
            Source::Joined(parts) => {
                let channels = kept.len() - 1;
                kept[channels].start = 0;
                let spans: Vec<_> = kept[..channels].iter().map(|pick| pick.span()).collect();
                let parts = parts.iter().map(|part| part.cropped(&spans)?.for_rows());
                Source::Joined(parts.collect::<Result<_>>()?)
            }
            _ => return Ok(self.clone()),
        };
        let shifted = |(pick, kept): (&Pick, Pick)| Pick {
            start: pick.start - kept.start,
            ..*pick
        };
        Ok(Self {
            source: Arc::new(source),
            ..self.with_picks(self.picks.iter().zip(kept).map(shifted).collect())
        })
    }

    /// How many rows to read at a time.
    pub(crate) fn block_rows(&self) -> usize {
        let Some(first) = self.axes().next() else {
            return 1;
        };
        let spans = self.picks[first + 1..].iter().map(|pick| pick.span().len());
        let read_for_a_row = spans.fold(self.picks[first].step, usize::saturating_mul);
        BLOCK
            .div_ceil(read_for_a_row.max(1))
            .next_multiple_of(self.chunk_rows())
    }

    /// How many rows are best read together because of the way that they are compressed, or 1.
    pub(crate) fn chunk_rows(&self) -> usize {
        let stored = match &*self.source {
            Source::Tensor(tensor, _) => tensor.chunk_rows(),
            Source::Joined(parts) => parts.iter().map(Self::chunk_rows).max().unwrap_or(1),
            _ => 1,
        };
        match self.picks.first() {
            Some(rows) if rows.is_axis && stored > 1 => {
                let is_aligned =
                    rows.start.is_multiple_of(stored) && stored.is_multiple_of(rows.step);
                let chunks = if is_aligned { 1 } else { CHUNKS_IF_UNALIGNED };
                stored
                    .saturating_mul(chunks)
                    .div_ceil(rows.step)
                    .clamp(1, rows.len.max(1))
            }
            _ => 1,
        }
    }
}
