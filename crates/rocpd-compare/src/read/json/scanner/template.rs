//! Matches text whose layout is known in advance, several times as fast as scanning it.

use super::{MAX_DEPTH, Scanner, number};
use crate::model::Cell;

/// No template nests deeper.
const TEMPLATE_DEPTH: usize = 4;

/// The unread text of a block.
pub(in crate::read::json) struct Cursor<'a>(&'a [u8]);

impl Scanner<'_> {
    /// Lets `template` match one whole value. If it gives up, as it must at the end of a block,
    /// nothing has been read.
    #[inline]
    pub(in crate::read::json) fn try_template<T>(
        &mut self,
        template: impl FnOnce(&mut Cursor<'_>) -> Option<T>,
    ) -> Option<T> {
        let mut cursor = Cursor(self.rest());
        let value = template(&mut cursor).filter(|_| self.depth + TEMPLATE_DEPTH <= MAX_DEPTH)?;
        self.at = self.filled - cursor.0.len();
        Some(value)
    }
}

impl Cursor<'_> {
    #[inline(always)]
    pub(in crate::read::json) fn text<const N: usize>(&mut self, text: &[u8; N]) -> Option<()> {
        let (start, rest) = self.0.split_first_chunk()?;
        (start == text).then(|| self.0 = rest)
    }

    /// Matches `text`, and reads the plain integer that follows it.
    #[inline(always)]
    pub(in crate::read::json) fn after<const N: usize>(&mut self, text: &[u8; N]) -> Option<Cell> {
        self.text(text)?;
        let (value, length) = number::plain_integer(self.0)?;
        self.0 = &self.0[length..];
        Some(Cell::Integer(value))
    }
}
