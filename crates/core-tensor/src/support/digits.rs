//! Decimal digits, eight at a time, for the scanners of text whose layout is known.
//!
//! A loop over the digits mispredicts where each number ends. Here a word holds eight bytes of the
//! text, the first in its lowest bits.

const EACH_BYTE: u64 = u64::MAX / 0xff;
const ZEROS: u64 = EACH_BYTE * b'0' as u64;

/// How many of the word's first bytes are digits.
#[inline(always)]
pub fn count(word: u64) -> usize {
    let values = word ^ ZEROS;
    // A digit's byte is now below 10, and only such a byte stays below 0x80 here.
    let others = (values.wrapping_add(EACH_BYTE * 0x76) | values) & (EACH_BYTE * 0x80);
    others.trailing_zeros() as usize / 8
}

/// The number that the word's first `count` bytes spell. They must be digits.
#[inline(always)]
pub fn value(word: u64, count: usize) -> u64 {
    // Right-align the digits, then join neighbours into groups of two, four and eight.
    let digits = (word ^ ZEROS).unbounded_shl(64 - 8 * count as u32);
    let pairs = (digits.wrapping_mul(1 + (10 << 8)) >> 8) & 0x00ff_00ff_00ff_00ff;
    let quads = (pairs.wrapping_mul(1 + (100 << 16)) >> 16) & 0x0000_ffff_0000_ffff;
    quads.wrapping_mul(1 + (10_000 << 32)) >> 32
}
