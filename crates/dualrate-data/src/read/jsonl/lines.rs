//! The numbered lines of a scene file.

use std::io::Read;

use core_tensor::io::{TextReader, read_line};
use core_tensor::{Position, Result};

use crate::limits;

pub(super) struct Lines<'a> {
    reader: TextReader<&'a mut dyn Read>,
    line: Vec<u8>,
    number: u64,
}

impl<'a> Lines<'a> {
    pub(super) fn new(reader: &'a mut dyn Read) -> Result<Self> {
        Ok(Self {
            reader: TextReader::new(reader)?,
            line: Vec::new(),
            number: 0,
        })
    }

    /// The line last returned.
    pub(super) fn position(&self) -> Position {
        Position::Line(self.number)
    }

    /// The next line that is not blank.
    pub(super) fn next(&mut self) -> Result<Option<&[u8]>> {
        loop {
            self.number += 1;
            self.line.clear();
            let read = read_line(&mut self.reader, &mut self.line, limits::LINE_BYTES);
            match read.map_err(|error| error.with_position(self.position()))? {
                Some(_) if self.line.trim_ascii().is_empty() => {}
                len => return Ok(len.map(|len| &self.line[..len])),
            }
        }
    }
}
