//! Numbers and the other bare words, read without passing through a float.

use core_tensor::{Error, Result};

use super::Scanner;
use crate::model::Cell;

/// Beyond this, the program that wrote a float may have rounded it.
const MAX_WHOLE_FLOAT: u64 = 1 << 53;

/// The usual number: up to 19 digits, which cannot overflow, with the end in sight. Gives the value
/// and the length.
#[inline(always)]
pub(super) fn plain_integer(bytes: &[u8]) -> Option<(u64, usize)> {
    let mut value: u64 = 0;
    for (length, &byte) in bytes.iter().take(20).enumerate() {
        if byte.is_ascii_digit() {
            value = value.wrapping_mul(10).wrapping_add(u64::from(byte - b'0'));
        } else {
            let is_well_formed = length == 1 || (length > 1 && bytes[0] != b'0');
            return (is_well_formed && ends_word(byte)).then_some((value, length));
        }
    }
    None
}

/// Text that is nothing but decimal digits.
pub(super) fn digits(text: &[u8]) -> Cell {
    let value = all_digits(text).then(|| decimal(text)).flatten();
    value.map_or(Cell::Other, Cell::Integer)
}

impl Scanner<'_> {
    /// Reads any value, and gives it if it is a number, `NaN` or an infinity.
    pub(in crate::read::json) fn float(&mut self) -> Result<Option<f64>> {
        if matches!(self.peek()?, b'{' | b'[' | b'"') {
            return self.skip().map(|()| None);
        }
        self.bare_word()?;
        Ok(str::from_utf8(&self.token)
            .ok()
            .and_then(|word| word.parse().ok()))
    }

    /// Reads a number, `true`, `false`, `null`, `NaN` or an infinity.
    pub(super) fn bare_word(&mut self) -> Result<Cell> {
        let (position, first) = (self.position(), self.peek()?);
        self.token.clear();
        let is_at_end = loop {
            self.keep(self.rest().iter().take_while(|&&b| !ends_word(b)).count())?;
            if !self.rest().is_empty() {
                break false;
            }
            if !self.next_block()? {
                break true;
            }
        };
        match self.token.as_slice() {
            b"null" => Ok(Cell::Missing),
            b"true" | b"false" | b"NaN" | b"Infinity" | b"-Infinity" => Ok(Cell::Other),
            [] => Err(self.unexpected(first, "a value")),
            word => match number(word) {
                Some(cell) => Ok(cell),
                None if is_at_end => Err(self.cut_short()),
                None => {
                    let word = word[..word.len().min(24)].escape_ascii();
                    let message = format!("expected a value, found `{word}`");
                    Err(Error::malformed(message).with_position(position))
                }
            },
        }
    }
}

#[inline]
fn ends_word(byte: u8) -> bool {
    matches!(byte, b',' | b'}' | b']' | ..=b' ')
}

/// `None` unless `word` is a number by JSON's grammar.
fn number(word: &[u8]) -> Option<Cell> {
    let magnitude = word.strip_prefix(b"-").unwrap_or(word);
    let (mantissa, exponent) = split_at_any(magnitude, b"eE");
    let (whole, fraction) = split_at_any(mantissa, b".");
    if !all_digits(whole) || matches!(whole, [b'0', _, ..]) || !fraction.is_none_or(all_digits) {
        return None;
    }
    let power = exponent.map_or(Some(0), power_of_ten)?;

    Some(if magnitude.len() < word.len() {
        Cell::Other
    } else if whole.len() == word.len() {
        digits(whole)
    } else {
        whole_float(whole, fraction.unwrap_or_default(), power).map_or(Cell::Other, Cell::Integer)
    })
}

fn power_of_ten(exponent: &[u8]) -> Option<i64> {
    let (sign, magnitude) = match exponent {
        [b'-', magnitude @ ..] => (-1, magnitude),
        [b'+', magnitude @ ..] | magnitude => (1, magnitude),
    };
    let value = || decimal(magnitude).and_then(|value| u32::try_from(value).ok());
    all_digits(magnitude).then(|| sign * i64::from(value().unwrap_or(u32::MAX)))
}

/// The exact value of `whole.fraction` times ten to the `power`, if that is a small enough integer.
fn whole_float(whole: &[u8], fraction: &[u8], power: i64) -> Option<u64> {
    let digits = || whole.iter().chain(fraction);
    let zeros = digits().rev().take_while(|&&digit| digit == b'0').count();
    let significand = decimal(digits().take(whole.len() + fraction.len() - zeros))?;
    if significand == 0 {
        return Some(0);
    }
    let power = u32::try_from(power + zeros as i64 - fraction.len() as i64).ok()?;
    let value = significand.checked_mul(10_u64.checked_pow(power)?)?;
    (value <= MAX_WHOLE_FLOAT).then_some(value)
}

fn split_at_any<'a>(bytes: &'a [u8], marks: &[u8]) -> (&'a [u8], Option<&'a [u8]>) {
    match bytes.iter().position(|byte| marks.contains(byte)) {
        Some(index) => (&bytes[..index], Some(&bytes[index + 1..])),
        None => (bytes, None),
    }
}

fn all_digits(text: &[u8]) -> bool {
    !text.is_empty() && text.iter().all(u8::is_ascii_digit)
}

/// `None` on overflow.
fn decimal<'a>(digits: impl IntoIterator<Item = &'a u8>) -> Option<u64> {
    digits.into_iter().try_fold(0_u64, |value, digit| {
        value.checked_mul(10)?.checked_add(u64::from(digit - b'0'))
    })
}
