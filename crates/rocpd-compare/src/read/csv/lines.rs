//! Lines of bounded length, which end in LF, CRLF or CR.

use std::io::BufRead;

use core_tensor::io::read_line;
use core_tensor::{Error, ErrorKind, Position, Result};

use crate::read::limits::MAX_TEXT_BYTES;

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
        self.number += 1;
        let length =
            read_line(self.source, &mut self.buffer, MAX_TEXT_BYTES).map_err(
                |error| match error.kind() {
                    ErrorKind::LimitExceeded => {
                        let message = format!("the line is over {} MiB long", MAX_TEXT_BYTES >> 20);
                        Error::limit_exceeded(message).with_position(Position::Line(self.number))
                    }
                    _ => error,
                },
            )?;
        self.length = length.unwrap_or(self.buffer.len());
        Ok(length.is_some())
    }
}
