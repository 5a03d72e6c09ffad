//! Parts of a plain file that threads read for themselves.

use std::cell::RefCell;
use std::fs::File;
use std::ops::Range;
use std::sync::Arc;

use core_tensor::Result;
use core_tensor::io::read_exact_at;
use memchr::memchr2;

use crate::read::Block;
use crate::read::line_breaks::{MAX_LINE_LEN, split_line};

/// Small enough to stay in a core's cache between reading and parsing.
const SPAN_LEN: u64 = 256 << 10;

/// How much is read beyond a span at first, in the hope of finding the end of its last line.
const OVERHANG: usize = 4 << 10;

/// The unused bytes at the start of the buffer. AMD's processors copy five times slower to a place
/// that is 1 to 31 bytes further into its page than the source. Spans start at a page's start, and
/// glibc puts large buffers 16 bytes after one.
const LEAD: usize = 64;

thread_local! {
    static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// The lines after the first line break at or behind `bytes.start`, up to the first one at or
/// behind `bytes.end`. So neighbours agree on their border without knowing of each other.
pub(in crate::read) struct Span {
    file: Arc<File>,
    bytes: Range<u64>,
    is_first: bool,
    /// The length when the file was opened. What a live job adds later is not read.
    file_len: u64,
}

impl Span {
    pub(super) fn cover(file: Arc<File>, text: Range<u64>) -> impl Iterator<Item = Self> {
        let starts = text.clone().step_by(SPAN_LEN as usize);
        starts.map(move |start| Self {
            file: Arc::clone(&file),
            bytes: start..text.end.min(start + SPAN_LEN),
            is_first: start == text.start,
            file_len: text.end,
        })
    }

    pub(super) fn len(&self) -> u64 {
        self.bytes.end - self.bytes.start
    }

    pub(super) fn parse(&self, require_trace: bool) -> Result<Block> {
        BUFFER.with_borrow_mut(|buffer| {
            let lines = self.read_lines(buffer);
            let block = lines.map(|lines| Block::parse(&buffer[LEAD..][lines], require_trace));
            if buffer.len() > 2 * SPAN_LEN as usize {
                *buffer = Vec::new();
            }
            block
        })
    }

    /// Returns where the lines are in the span. The last is cut if it is certainly too long.
    fn read_lines(&self, buffer: &mut Vec<u8>) -> Result<Range<usize>> {
        let len = self.len() as usize;
        let mut text = self.fill(buffer, 0..len + OVERHANG)?;
        let start = if self.is_first {
            0
        } else if memchr2(b'\n', b'\r', &text[..len]).is_some() {
            after_break(text, 0)
        } else {
            return Ok(0..0);
        };
        loop {
            let filled = text.len();
            // A break at the very end might be the first half of a CRLF.
            let end = after_break(text, len);
            let is_whole_rest = self.bytes.start + filled as u64 == self.file_len;
            if end < filled || is_whole_rest || filled - len > MAX_LINE_LEN + 2 {
                return Ok(start..end);
            }
            let overhang = (2 * (filled - len)).min(MAX_LINE_LEN + 3);
            text = self.fill(buffer, filled..len + overhang)?;
        }
    }

    /// Reads these bytes, counted from the span's start, as far as the file has them. Returns all
    /// that has been read so far.
    fn fill<'b>(&self, buffer: &'b mut Vec<u8>, wanted: Range<usize>) -> Result<&'b [u8]> {
        let end = (self.file_len - self.bytes.start).min(wanted.end as u64) as usize;
        if buffer.len() < LEAD + end {
            buffer.resize(LEAD + end, 0);
        }
        let text = &mut buffer[LEAD..LEAD + end];
        let offset = self.bytes.start + wanted.start as u64;
        read_exact_at(&self.file, &mut text[wanted.start..], offset)?;
        Ok(text)
    }
}

/// The place after the first line break at or behind `from`, or else the end.
fn after_break(text: &[u8], from: usize) -> usize {
    text.len() - split_line(&text[from..]).1.map_or(0, <[u8]>::len)
}
