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
const CODES_PER_WORD: usize = CODES_PER_BYTE * size_of::<u64>();

/// The four words that each byte of codes stands for, with zeros for literals and lengths.
const CONSTANTS: [[[u8; 4]; CODES_PER_BYTE]; 256] = {
    let mut table = [[[0; 4]; CODES_PER_BYTE]; 256];
    let mut entry = 0;
    while entry < 256 * CODES_PER_BYTE {
        let (group, place) = (entry / CODES_PER_BYTE, entry % CODES_PER_BYTE);
        if code_in(group as u8, place) == ONE {
            table[group][place] = ONE_BITS.to_le_bytes();
        }
        entry += 1;
    }
    table
};

/// Appends codes and literals to `out` if they are shorter than `elements`, and says so.
pub(crate) fn pack(elements: &[u8], lengths: &[f32], out: &mut Vec<u8>) -> bool {
    let (words, _) = elements.as_chunks::<4>();
    let groups = group(classify(words, lengths));
    let literals = occurrences(&groups, LITERAL, words.len());
    if groups.len() + 4 * literals >= elements.len() {
        return false;
    }
    out.reserve(groups.len() + 4 * literals);
    out.extend_from_slice(&groups);
    for_each_literal(&groups, words.len(), |place| out.extend(words[place]));
    true
}

/// Gives back the bytes of `count` floats.
pub(crate) fn unpack(count: usize, packed: &[u8], lengths: &[f32]) -> Result<Vec<u8>> {
    let mismatch = || Error::malformed("the codes do not fit the values behind them");
    let (groups, literals) = packed
        .split_at_checked(count.div_ceil(CODES_PER_BYTE))
        .ok_or_else(mismatch)?;
    if occurrences(groups, LITERAL, count) * 4 != literals.len() {
        return Err(mismatch());
    }

    let constants = groups.iter().map(|&group| CONSTANTS[usize::from(group)]);
    let mut words = Vec::from_iter(constants).into_flattened();
    words.truncate(count);
    let mut literals = literals.as_chunks().0.iter().copied();
    for_each_literal(groups, count, |place| {
        words[place] = literals.next().unwrap_or_default();
    });
    if fill_lengths(&mut words, groups, lengths) != occurrences(groups, LENGTH, count) {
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

/// Puts four codes into each byte, the first in the lowest bits.
fn group(mut codes: Vec<u8>) -> Vec<u8> {
    codes.resize(codes.len().next_multiple_of(CODES_PER_BYTE), ZERO);
    let join = |&codes: &[u8; CODES_PER_BYTE]| {
        let codes = u32::from_le_bytes(codes);
        (codes | codes >> 6 | codes >> 12 | codes >> 18) as u8
    };
    codes.as_chunks().0.iter().map(join).collect()
}

const fn code_in(group: u8, place: usize) -> u8 {
    group >> (2 * place) & 3
}

/// Returns how many it filled in.
fn fill_lengths(words: &mut [[u8; 4]], groups: &[u8], lengths: &[f32]) -> usize {
    let mut filled = 0;
    for (first, length) in row_starts(words.len(), lengths) {
        let code = code_in(groups[first / CODES_PER_BYTE], first % CODES_PER_BYTE);
        if code == LENGTH && !length.is_nan() {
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

fn occurrences(groups: &[u8], wanted: u8, count: usize) -> usize {
    let ones = |marks: u64| marks.count_ones() as usize;
    marks(groups, wanted, count).map(ones).sum()
}

/// Visits the place of each literal. Most codes are none, and cost no step.
fn for_each_literal(groups: &[u8], count: usize, mut visit: impl FnMut(usize)) {
    for (index, mut marks) in marks(groups, LITERAL, count).enumerate() {
        while marks != 0 {
            visit(index * CODES_PER_WORD + marks.trailing_zeros() as usize / 2);
            marks &= marks - 1;
        }
    }
}

/// The first `count` codes, a word at a time, with the low bit of each set if it is `wanted`.
/// `wanted` is not [`ZERO`], which fills up the last word.
fn marks(groups: &[u8], wanted: u8, count: usize) -> impl Iterator<Item = u64> {
    const LOW_BITS: u64 = u64::MAX / 3;

    let (whole, rest) = groups.split_at(count / CODES_PER_WORD * size_of::<u64>());
    let append = |word: u64, &group: &u8| word << 8 | u64::from(group);
    let last = rest.iter().rfold(0, append) & !(u64::MAX << (2 * (count % CODES_PER_WORD)));
    let words = whole.as_chunks().0.iter().copied().map(u64::from_le_bytes);
    words.chain([last]).map(move |word| {
        let differences = word ^ (LOW_BITS * u64::from(wanted));
        !(differences | differences >> 1) & LOW_BITS
    })
}
