//! A pull scanner for JSON of any size, in constant memory.
//!
//! It checks the whole grammar, also of what it skips, and allows three things that rocprofv3
//! writes and JSON parsers refuse or mangle: invalid UTF-8 in strings, repeated keys, and bare
//! `NaN`, `Infinity` and `-Infinity`. It knows nothing else about profiles.

mod number;
mod string;
mod template;
#[cfg(test)]
mod tests;

use std::fmt::Display;
use std::io::{self, Read};
use std::mem;

use core_tensor::{Error, Position, Result};

pub(super) use self::template::Cursor;
use crate::model::Cell;
use crate::read::limits::MAX_TEXT_BYTES;

const BLOCK_BYTES: usize = 128 << 10;
const MAX_DEPTH: usize = 512;

pub(super) struct Scanner<'a> {
    source: &'a mut dyn Read,
    block: Vec<u8>,
    /// How much of `block` the last read filled.
    filled: usize,
    /// The next unread byte of `block`.
    at: usize,
    /// How many bytes came before `block`.
    offset: u64,
    /// The last key, string or number that could not be used where it lay.
    token: Vec<u8>,
    depth: usize,
    /// A bracket was just opened, so no comma comes before the next member.
    is_first: bool,
}

impl<'a> Scanner<'a> {
    pub(super) fn new(source: &'a mut dyn Read) -> Self {
        Self {
            source,
            block: vec![0; BLOCK_BYTES],
            filled: 0,
            at: 0,
            offset: 0,
            token: Vec::new(),
            depth: 0,
            is_first: false,
        }
    }

    pub(super) fn position(&self) -> Position {
        Position::Byte(self.offset + self.at as u64)
    }

    /// The next byte that is not white space.
    #[inline(always)]
    pub(super) fn peek(&mut self) -> Result<u8> {
        match self.block.get(self.at) {
            Some(&byte) if byte > b' ' && self.at < self.filled => Ok(byte),
            _ => self.peek_past_space(),
        }
    }

    #[cold]
    fn peek_past_space(&mut self) -> Result<u8> {
        self.skip_space()?.ok_or_else(|| self.cut_short())
    }

    /// Opens an object. Call [`next_key`](Self::next_key) until it gives `None`.
    #[inline]
    pub(super) fn enter_object(&mut self) -> Result<()> {
        self.enter(b'{', "an object")
    }

    /// The next key of the innermost object. The caller must then read or skip its value.
    #[inline]
    pub(super) fn next_key(&mut self) -> Result<Option<&[u8]>> {
        if !self.next_member(b'}', "`,` or `}`")? {
            return Ok(None);
        }
        self.expect(b'"', "a key")?;
        let start = self.at;
        let end = start + string::plain_length(self.rest());
        if self.block[end..self.filled].starts_with(b"\":") {
            self.at = end + 2;
            return Ok(Some(&self.block[start..end]));
        }
        self.rest_of_string(true)?;
        self.expect(b':', "`:`")?;
        Ok(Some(&self.token))
    }

    /// Reads an array. `item` must read or skip one value.
    pub(super) fn each_item(
        &mut self,
        mut item: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.enter(b'[', "a list")?;
        while self.next_member(b']', "`,` or `]`")? {
            item(self)?;
        }
        Ok(())
    }

    /// Opens an array, and tells whether it has an item. That comes next.
    pub(super) fn enter_first_item(&mut self) -> Result<bool> {
        self.enter(b'[', "a list")?;
        self.next_member(b']', "`,` or `]`")
    }

    /// Reads a string, with U+FFFD for what is not UTF-8.
    pub(super) fn string(&mut self) -> Result<String> {
        self.expect(b'"', "a string")?;
        self.rest_of_string(true)?;
        Ok(String::from_utf8_lossy(&self.token).into_owned())
    }

    /// Reads any value as an unsigned integer, which may be written as a string of digits or as a
    /// whole float.
    #[inline]
    pub(super) fn integer(&mut self) -> Result<Cell> {
        self.peek()?;
        match number::plain_integer(self.rest()) {
            Some((value, length)) => {
                self.at += length;
                Ok(Cell::Integer(value))
            }
            None => self.unusual_integer(),
        }
    }

    fn unusual_integer(&mut self) -> Result<Cell> {
        match self.peek()? {
            b'{' | b'[' => self.skip().map(|()| Cell::Other),
            b'"' => Ok(number::digits(self.string()?.as_bytes())),
            _ => self.bare_word(),
        }
    }

    /// Reads `null` if that comes next.
    #[inline]
    pub(super) fn skip_null(&mut self) -> Result<bool> {
        Ok(self.peek()? == b'n' && self.bare_word()? == Cell::Missing)
    }

    /// Passes over any value.
    pub(super) fn skip(&mut self) -> Result<()> {
        match self.peek()? {
            b'{' => {
                self.enter_object()?;
                while self.next_key()?.is_some() {
                    self.skip()?;
                }
                Ok(())
            }
            b'[' => self.each_item(Self::skip),
            b'"' => {
                self.at += 1;
                self.rest_of_string(false)
            }
            _ => self.integer().map(drop),
        }
    }

    /// Checks that nothing follows the document.
    pub(super) fn finish(&mut self) -> Result<()> {
        match self.skip_space()? {
            None => Ok(()),
            Some(byte) => Err(self.unexpected(byte, "the end of the file")),
        }
    }

    #[inline(always)]
    fn enter(&mut self, bracket: u8, expected: &str) -> Result<()> {
        self.expect(bracket, expected)?;
        self.is_first = true;
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(self.beyond_limit(format_args!("nested over {MAX_DEPTH} levels deep")));
        }
        Ok(())
    }

    /// Moves to the next member of an array or object, or past its closing bracket.
    #[inline(always)]
    fn next_member(&mut self, bracket: u8, expected: &str) -> Result<bool> {
        let is_first = mem::take(&mut self.is_first);
        if self.peek()? == bracket {
            self.at += 1;
            self.depth -= 1;
            return Ok(false);
        }
        if !is_first {
            self.expect(b',', expected)?;
        }
        Ok(true)
    }

    #[inline(always)]
    fn expect(&mut self, wanted: u8, expected: &str) -> Result<()> {
        let byte = self.peek()?;
        if byte != wanted {
            return Err(self.unexpected(byte, expected));
        }
        self.at += 1;
        Ok(())
    }

    fn skip_space(&mut self) -> Result<Option<u8>> {
        loop {
            let is_space = |byte: &&u8| matches!(byte, b' ' | b'\t' | b'\n' | b'\r');
            self.at += self.rest().iter().take_while(is_space).count();
            if let Some(&byte) = self.rest().first() {
                return Ok(Some(byte));
            }
            if !self.next_block()? {
                return Ok(None);
            }
        }
    }

    #[inline(always)]
    fn rest(&self) -> &[u8] {
        &self.block[self.at..self.filled]
    }

    /// Replaces the block, all of which has been read. `false` at the end of the input.
    fn next_block(&mut self) -> Result<bool> {
        self.offset += self.filled as u64;
        (self.at, self.filled) = (0, 0);
        self.filled = loop {
            match self.source.read(&mut self.block) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                outcome => break outcome?,
            }
        };
        Ok(self.filled > 0)
    }

    /// Moves the next `length` bytes of the block to the token.
    fn keep(&mut self, length: usize) -> Result<()> {
        self.token.extend(&self.block[self.at..][..length]);
        self.at += length;
        if self.token.len() > MAX_TEXT_BYTES {
            let limit = MAX_TEXT_BYTES >> 20;
            return Err(self.beyond_limit(format_args!("a key or value is over {limit} MiB long")));
        }
        Ok(())
    }

    #[cold]
    fn beyond_limit(&self, message: impl Display) -> Error {
        Error::limit_exceeded(message).with_position(self.position())
    }

    #[cold]
    fn malformed(&self, message: impl Display) -> Error {
        Error::malformed(message).with_position(self.position())
    }

    #[cold]
    fn cut_short(&self) -> Error {
        self.malformed("the JSON is cut short")
    }

    #[cold]
    fn unexpected(&self, byte: u8, expected: &str) -> Error {
        let found = match byte {
            b'!'..=b'~' => char::from(byte).to_string(),
            _ => byte.escape_ascii().to_string(),
        };
        self.malformed(format_args!("expected {expected}, found `{found}`"))
    }
}
