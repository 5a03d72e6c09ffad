//! The ids of the pieces that differ only in their number, shared by all threads.

use std::array;
use std::sync::OnceLock;

const PAGE_LEN: usize = 250;
/// Enough for all four-digit numbers, and so for all decimals.
const PAGE_COUNT: usize = 40;

/// A page takes memory only once one of its numbers has occurred. A piece of up to `INLINE_LEN` ids
/// lies in the page itself.
pub(super) struct PieceTable<const INLINE_LEN: usize>(
    [OnceLock<Box<Page<INLINE_LEN>>>; PAGE_COUNT],
);

type Page<const INLINE_LEN: usize> = [OnceLock<Piece<INLINE_LEN>>; PAGE_LEN];

enum Piece<const INLINE_LEN: usize> {
    Inline {
        len: u8,
        ids: [u32; INLINE_LEN],
    },
    /// `None` where the tokenizer failed, so that the general one runs and reports why.
    Other(Option<Box<[u32]>>),
}

impl<const INLINE_LEN: usize> PieceTable<INLINE_LEN> {
    /// Appends the ids for `number`, calling `work_out` unless they are known.
    #[inline]
    pub(super) fn push(
        &self,
        number: u64,
        out: &mut Vec<u32>,
        work_out: impl FnOnce() -> Option<Vec<u32>>,
    ) -> Option<()> {
        let number = usize::try_from(number).ok()?;
        let Some(page) = self.0.get(number / PAGE_LEN) else {
            out.extend(work_out()?);
            return Some(());
        };
        let page = page.get_or_init(|| Box::new([const { OnceLock::new() }; PAGE_LEN]));
        match page[number % PAGE_LEN].get_or_init(|| Piece::new(work_out())) {
            Piece::Inline { len, ids } => {
                // A copy of fixed length is a few instructions, where any other is a call.
                let end = out.len() + usize::from(*len);
                out.extend_from_slice(ids);
                out.truncate(end);
            }
            Piece::Other(ids) => out.extend_from_slice(ids.as_ref()?),
        }
        Some(())
    }
}

impl<const INLINE_LEN: usize> Default for PieceTable<INLINE_LEN> {
    fn default() -> Self {
        Self([const { OnceLock::new() }; PAGE_COUNT])
    }
}

impl<const INLINE_LEN: usize> Piece<INLINE_LEN> {
    fn new(ids: Option<Vec<u32>>) -> Self {
        match ids {
            Some(ids) if ids.len() <= INLINE_LEN => Self::Inline {
                len: ids.len() as u8,
                ids: array::from_fn(|at| ids.get(at).copied().unwrap_or_default()),
            },
            other => Self::Other(other.map(Box::from)),
        }
    }
}
