//! Bytes of a pickle that stay in its file until they are needed.

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::latin1::{BlockEnds, Latin1};
use crate::Result;
use crate::read::Source;

/// Fewer bytes take less memory than their span. Every pickled storage has more.
pub(super) const MIN_SPAN_LEN: u64 = 128;

pub(crate) struct Span {
    file: Arc<Source>,
    stored: Range<u64>,
    /// Present if the bytes are stored as text.
    text: Option<BlockEnds>,
    kept: OnceLock<Option<Box<[u8]>>>,
}

impl Span {
    pub(super) fn new(file: Arc<Source>, stored: Range<u64>, text: Option<BlockEnds>) -> Self {
        Self {
            file,
            stored,
            text,
            kept: OnceLock::new(),
        }
    }

    /// Where in the file the bytes start.
    pub(crate) fn start(&self) -> u64 {
        self.stored.start
    }

    /// The bytes as a file of their own, of which nothing has been read.
    pub(crate) fn open(&self) -> Result<Source> {
        let Range { start, end } = self.stored;
        let stored = Source::part_of(Arc::clone(&self.file), start, end - start)?;
        let Some(ends) = &self.text else {
            return Ok(stored);
        };
        Ok(Source::from_reader(Latin1::new(stored, ends.clone()))?.with_path(self.file.path()))
    }

    /// Reads the bytes and keeps them. `None` if they cannot be read.
    pub(super) fn bytes(&self) -> Option<&[u8]> {
        let read = || {
            let source = self.open().ok()?;
            Some(source.bytes(0, source.len()).ok()?.into())
        };
        self.kept.get_or_init(read).as_deref()
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Span").field(&self.stored).finish()
    }
}
