//! Lines of bounded length, which end in LF, CRLF or CR.

use std::io::{self, BufRead};

use core_tensor::{Error, Position, Result};

use crate::read::MAX_TEXT_BYTES;

pub(super) struct Lines<'a> {
    source: &'a mut dyn BufRead,
    /// The current line with its ending.
    buffer: Vec<u8>,
    /// Its length without the ending.
    length: usize,
    number: u64,
}

impl<'a> Lines<'a> {
    pub(super) fn new(source: &'a mut dyn BufRead) -> Self {
        Self {
            source,
            buffer: Vec::new(),
            length: 0,
            number: 0,
        }
    }

    pub(super) fn text(&self) -> &[u8] {
        &self.buffer[..self.length]
    }

    pub(super) fn number(&self) -> u64 {
        self.number
    }

    /// Moves to the next line. `false` at the end of the input.
    pub(super) fn advance(&mut self) -> Result<bool> {
        self.buffer.clear();
        self.extend()
    }

    /// Adds the next line to the current one. `false` at the end of the input.
    pub(super) fn extend(&mut self) -> Result<bool> {
        let before = self.buffer.len();
        self.number += 1;
        let mut has_ended = false;
        while !has_ended && self.peek()?.is_some() {
            let block = self.source.fill_buf()?;
            let end = memchr::memchr2(b'\n', b'\r', block);
            let length = end.unwrap_or(block.len());
            self.buffer.extend(&block[..length]);
            self.source.consume(length);
            has_ended = end.is_some();
            if self.buffer.len() > MAX_TEXT_BYTES {
                let message = format!("the line is over {} MiB long", MAX_TEXT_BYTES >> 20);
                let position = Position::Line(self.number);
                return Err(Error::limit_exceeded(message).with_position(position));
            }
        }
        self.length = self.buffer.len();
        for ending in [b'\r', b'\n'] {
            if self.peek()? == Some(ending) {
                self.buffer.push(ending);
                self.source.consume(1);
            }
        }
        Ok(self.buffer.len() > before)
    }

    fn peek(&mut self) -> Result<Option<u8>> {
        loop {
            match self.source.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                block => return Ok(block?.first().copied()),
            }
        }
    }
}
