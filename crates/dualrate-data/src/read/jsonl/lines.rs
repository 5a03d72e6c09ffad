//! Lines of limited length, whichever way they end.

use std::io::{BufRead, Read};

use core_tensor::io::TextReader;

use crate::{Result, limits};

pub(super) struct Lines<'a> {
    reader: TextReader<&'a mut dyn Read>,
    line: Vec<u8>,
    number: u64,
    ended_in_cr: bool,
}

impl<'a> Lines<'a> {
    pub(super) fn new(reader: &'a mut dyn Read) -> Result<Self> {
        Ok(Self {
            reader: TextReader::new(reader)?,
            line: Vec::new(),
            number: 0,
            ended_in_cr: false,
        })
    }

    /// The number of the line last returned, from 1.
    pub(super) fn number(&self) -> u64 {
        self.number
    }

    /// The next line that is not blank.
    pub(super) fn next(&mut self) -> Result<Option<&[u8]>> {
        loop {
            self.number += 1;
            let has_end = self.read_line().map_err(|e| e.at_line(self.number))?;
            if !self.line.trim_ascii().is_empty() {
                return Ok(Some(&self.line));
            }
            if !has_end {
                return Ok(None);
            }
        }
    }

    /// Fills `line`, and tells whether a line end followed it.
    fn read_line(&mut self) -> Result<bool> {
        self.line.clear();
        if self.ended_in_cr && self.reader.fill_buf()?.starts_with(b"\n") {
            self.reader.consume(1);
        }
        loop {
            let block = self.reader.fill_buf()?;
            let end = memchr::memchr2(b'\n', b'\r', block);
            let len = end.unwrap_or(block.len());
            limits::LINE_BYTES.check(self.line.len() + len)?;
            self.line.extend_from_slice(&block[..len]);
            self.ended_in_cr = block.get(len) == Some(&b'\r');
            self.reader.consume(len + usize::from(end.is_some()));
            if end.is_some() || len == 0 {
                return Ok(end.is_some());
            }
        }
    }
}
