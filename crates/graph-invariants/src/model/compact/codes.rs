//! The `coded` packing of float32: features and edge attributes are mostly zeros, ones and edge
//! lengths, and two bits are enough to say which.

use core_tensor::{Error, Result};

const ZERO: u8 = 0;
const ONE: u8 = 1;
/// The next of the values that follow the codes.
const LITERAL: u8 = 2;
/// The scaled length of the row's edge. Only the first element of a row can be that.
const LENGTH: u8 = 3;

const ONE_BITS: u32 = 1_f32.to_bits();
const CODES_PER_BYTE: usize = 4;

/// Appends codes and literals to `out` if they are shorter than `elements`, and says so.
pub(crate) fn pack(elements: &[u8], lengths: &[f32], out: &mut Vec<u8>) -> bool {
    let (words, _) = elements.as_chunks::<4>();
    let mut codes = classify(words, lengths);
    let literals = literals(words, &codes);
    codes.resize(words.len().next_multiple_of(CODES_PER_BYTE), ZERO);
    let (groups, _) = codes.as_chunks::<CODES_PER_BYTE>();
    if groups.len() + literals.len() >= elements.len() {
        return false;
    }
    out.extend(
        groups
            .iter()
            .map(|[a, b, c, d]| a | b << 2 | c << 4 | d << 6),
    );
    out.extend(literals);
    true
}

/// Gives back the bytes of `count` floats.
pub(crate) fn unpack(count: usize, packed: &[u8], lengths: &[f32]) -> Result<Vec<u8>> {
    let mismatch = || Error::malformed("the codes do not fit the values behind them");
    let (groups, literals) = packed
        .split_at_checked(count.div_ceil(CODES_PER_BYTE))
        .ok_or_else(mismatch)?;
    let split = |group: &u8| [0, 2, 4, 6].map(|shift| group >> shift & 3);
    let codes: Vec<_> = groups.iter().map(split).collect();
    let codes = &codes.as_flattened()[..count];
    if occurrences(codes, LITERAL) * 4 != literals.len() {
        return Err(mismatch());
    }

    let mut words = expand(codes, literals.as_chunks().0);
    if fill_lengths(&mut words, codes, lengths) != occurrences(codes, LENGTH) {
        return Err(Error::malformed(
            "a code refers to an edge without a length",
        ));
    }
    Ok(words.into_flattened())
}

fn classify(words: &[[u8; 4]], lengths: &[f32]) -> Vec<u8> {
    let constant = |word: &[u8; 4]| match u32::from_le_bytes(*word) {
        0 => ZERO,
        ONE_BITS => ONE,
        _ => LITERAL,
    };
    let mut codes: Vec<u8> = words.iter().map(constant).collect();
    for (first, length) in row_starts(words.len(), lengths) {
        if words[first] == length.to_le_bytes() && !length.is_nan() {
            codes[first] = LENGTH;
        }
    }
    codes
}

/// Has no branch on the codes, which the processor could not predict; nor has [`expand`].
fn literals(words: &[[u8; 4]], codes: &[u8]) -> Vec<u8> {
    let mut literals = vec![[0; 4]; occurrences(codes, LITERAL) + 1];
    let mut next = 0;
    for (word, &code) in words.iter().zip(codes) {
        literals[next] = *word;
        next += usize::from(code == LITERAL);
    }
    literals.truncate(next);
    literals.into_flattened()
}

fn expand(codes: &[u8], literals: &[[u8; 4]]) -> Vec<[u8; 4]> {
    let mut next = 0;
    let word = |&code: &u8| {
        let literal = literals
            .get(next)
            .map_or(0, |word| u32::from_le_bytes(*word));
        next += usize::from(code == LITERAL);
        [0, ONE_BITS, literal, 0][usize::from(code & 3)].to_le_bytes()
    };
    codes.iter().map(word).collect()
}

/// Returns how many it filled in.
fn fill_lengths(words: &mut [[u8; 4]], codes: &[u8], lengths: &[f32]) -> usize {
    let mut filled = 0;
    for (first, length) in row_starts(words.len(), lengths) {
        if codes[first] == LENGTH && !length.is_nan() {
            words[first] = length.to_le_bytes();
            filled += 1;
        }
    }
    filled
}

/// The index of each row's first element, with the row's length.
fn row_starts(count: usize, lengths: &[f32]) -> impl Iterator<Item = (usize, f32)> {
    let width = count.checked_div(lengths.len()).unwrap_or(0).max(1);
    (0..count).step_by(width).zip(lengths.iter().copied())
}

/// Counts in bytes, which vectorises eight times as wide as counting in `usize`.
fn occurrences(codes: &[u8], wanted: u8) -> usize {
    let in_block = |block: &[u8]| {
        block
            .iter()
            .map(|&code| u8::from(code == wanted))
            .sum::<u8>()
    };
    codes.chunks(224).map(in_block).map(usize::from).sum()
}
