//! Strings and their escapes.

use core_tensor::Result;

use super::Scanner;

/// How many bytes come before the first quote, backslash or control character.
#[inline(always)]
pub(super) fn plain_length(bytes: &[u8]) -> usize {
    const ONES: u64 = u64::MAX / 0xff;
    // Sets the top bit of the first byte that is below `limit`, and of none before it.
    let below = |word: u64, limit: u8| word.wrapping_sub(ONES * u64::from(limit)) & !word;
    let equal = |word: u64, byte: u8| below(word ^ (ONES * u64::from(byte)), 1);

    let (words, tail) = bytes.as_chunks::<8>();
    for (index, &word) in words.iter().enumerate() {
        let word = u64::from_le_bytes(word);
        let special = (equal(word, b'"') | equal(word, b'\\') | below(word, b' ')) & (ONES << 7);
        if special != 0 {
            return 8 * index + special.trailing_zeros() as usize / 8;
        }
    }
    let is_plain = |byte: &&u8| !matches!(byte, b'"' | b'\\' | ..b' ');
    8 * words.len() + tail.iter().take_while(is_plain).count()
}

impl Scanner<'_> {
    /// Reads from after an opening quote to after the closing one, into the token if `is_kept`.
    pub(super) fn rest_of_string(&mut self, is_kept: bool) -> Result<()> {
        self.token.clear();
        // Consecutive `\u` escapes, since two of them may make one character.
        let mut units = Vec::new();
        loop {
            let length = plain_length(self.rest());
            if !is_kept {
                self.at += length;
                self.token.clear();
            } else {
                if length > 0 {
                    self.push_utf16(&mut units);
                }
                self.keep(length)?;
            }
            match self.rest().first().copied() {
                None if self.next_block()? => {}
                None => return Err(self.cut_short()),
                Some(b'\\') => self.escape(&mut units)?,
                Some(b'"') => break,
                Some(_) => return Err(self.malformed("a string holds a bare control character")),
            }
        }
        self.at += 1;
        self.push_utf16(&mut units);
        Ok(())
    }

    fn escape(&mut self, units: &mut Vec<u16>) -> Result<()> {
        self.at += 1;
        let unit = match self.next_byte()? {
            byte @ (b'"' | b'\\' | b'/') => byte.into(),
            b'b' => 0x08,
            b'f' => 0x0c,
            b'n' => b'\n'.into(),
            b'r' => b'\r'.into(),
            b't' => b'\t'.into(),
            b'u' => self.hex_unit()?,
            byte => return Err(self.unexpected(byte, "an escape")),
        };
        let is_leading_surrogate = (0xd800..0xdc00).contains(&unit);
        if is_leading_surrogate {
            self.push_utf16(units);
        }
        units.push(unit);
        if !is_leading_surrogate {
            self.push_utf16(units);
        }
        Ok(())
    }

    fn hex_unit(&mut self) -> Result<u16> {
        (0..4).try_fold(0, |unit, _| {
            let byte = self.next_byte()?;
            match char::from(byte).to_digit(16) {
                Some(digit) => Ok(unit << 4 | digit as u16),
                None => Err(self.unexpected(byte, "a hexadecimal digit")),
            }
        })
    }

    fn push_utf16(&mut self, units: &mut Vec<u16>) {
        for character in char::decode_utf16(units.drain(..)) {
            let character = character.unwrap_or(char::REPLACEMENT_CHARACTER);
            self.token
                .extend(character.encode_utf8(&mut [0; 4]).bytes());
        }
    }

    fn next_byte(&mut self) -> Result<u8> {
        if self.rest().is_empty() && !self.next_block()? {
            return Err(self.cut_short());
        }
        self.at += 1;
        Ok(self.block[self.at - 1])
    }
}
