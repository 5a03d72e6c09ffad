//! Pieces of what can only be read in order: compressed files, UTF-16 and pipes.

use std::io::{self, BufRead};
use std::mem;

use core_tensor::{Error, Result};
use memchr::{memchr2, memrchr2};

use super::Piece;
use crate::read::line_breaks::MAX_LINE_LEN;

/// A stream may have no end, so the search for the end of an overlong line must have one.
const MAX_SKIPPED_LEN: usize = 1 << 30;

/// Hands on lines as soon as they are whole, so a pipe from a live job is never waited for in vain.
pub(in crate::read) struct Stream<R> {
    /// `None` after the end or an error.
    reader: Option<R>,
    /// The start of a line whose end has not been read.
    partial: Vec<u8>,
    /// The bytes passed so far, while the rest of an overlong line is being skipped.
    skipped: Option<usize>,
    /// Whether the last line break was a CR, whose LF may be yet to come.
    after_cr: bool,
}

impl<R: BufRead> Stream<R> {
    pub(in crate::read) fn new(reader: R) -> Self {
        Self {
            reader: Some(reader),
            partial: Vec::new(),
            skipped: None,
            after_cr: false,
        }
    }

    /// Puts `reader` back if there may be more to read.
    fn read_piece(&mut self, mut reader: R) -> Result<Piece> {
        loop {
            let bytes = match reader.fill_buf() {
                Ok([]) => return Ok(Piece::Text(mem::take(&mut self.partial))),
                Ok(bytes) => bytes,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Err(error) => return Err(error.into()),
            };
            let (used, piece) = self.take(bytes)?;
            reader.consume(used);
            if let Some(piece) = piece {
                self.reader = Some(reader);
                return Ok(piece);
            }
        }
    }

    /// Uses some of `bytes`, and says how many.
    fn take(&mut self, bytes: &[u8]) -> Result<(usize, Option<Piece>)> {
        if mem::take(&mut self.after_cr) && bytes[0] == b'\n' {
            return Ok((1, None));
        }
        if let Some(skipped) = self.skipped {
            return Ok((self.skip(bytes, skipped)?, None));
        }
        let Some(last_break) = memrchr2(b'\n', b'\r', bytes) else {
            self.partial.extend_from_slice(bytes);
            if self.partial.len() <= MAX_LINE_LEN {
                return Ok((bytes.len(), None));
            }
            self.skipped = Some(mem::take(&mut self.partial).len());
            return Ok((bytes.len(), Some(Piece::Overlong)));
        };
        let (whole, rest) = bytes.split_at(last_break + 1);
        self.partial.extend_from_slice(whole);
        let text = mem::replace(&mut self.partial, rest.to_vec());
        self.after_cr = bytes.ends_with(b"\r");
        Ok((bytes.len(), Some(Piece::Text(text))))
    }

    fn skip(&mut self, bytes: &[u8], skipped: usize) -> Result<usize> {
        if let Some(end) = memchr2(b'\n', b'\r', bytes) {
            self.skipped = None;
            self.after_cr = bytes[end] == b'\r';
            return Ok(end + 1);
        }
        if skipped > MAX_SKIPPED_LEN {
            return Err(Error::limit_exceeded(
                "a line has no end within 1 GiB, so this is no log",
            ));
        }
        self.skipped = Some(skipped + bytes.len());
        Ok(bytes.len())
    }
}

impl<R: BufRead> Iterator for Stream<R> {
    type Item = Result<Piece>;

    fn next(&mut self) -> Option<Self::Item> {
        let reader = self.reader.take()?;
        Some(self.read_piece(reader))
    }
}
