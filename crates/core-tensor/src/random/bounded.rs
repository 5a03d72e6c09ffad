//! NumPy's two ways of drawing an integer up to a bound, on any source of bits.

use std::ops::Range;

use crate::{Error, Result};

/// A stream of random words.
pub(super) trait Bits {
    fn next_u32(&mut self) -> u32;

    fn next_u64(&mut self) -> u64;

    /// A draw from `0..=max` by Lemire's multiplication.
    #[inline]
    fn scaled(&mut self, max: u64) -> u64 {
        match u32::try_from(max) {
            Ok(0) => 0,
            Ok(u32::MAX) => self.next_u32().into(),
            Ok(max) => self.scaled_below_u32(max + 1).into(),
            Err(_) if max == u64::MAX => self.next_u64(),
            Err(_) => self.scaled_below_u64(max + 1),
        }
    }

    #[inline]
    fn scaled_below_u32(&mut self, bound: u32) -> u32 {
        loop {
            let product = u64::from(self.next_u32()) * u64::from(bound);
            let low = product as u32;
            // The first test nearly always spares the division.
            if low >= bound || low >= bound.wrapping_neg() % bound {
                return (product >> 32) as u32;
            }
        }
    }

    fn scaled_below_u64(&mut self, bound: u64) -> u64 {
        loop {
            let product = u128::from(self.next_u64()) * u128::from(bound);
            let low = product as u64;
            if low >= bound || low >= bound.wrapping_neg() % bound {
                return (product >> 64) as u64;
            }
        }
    }

    /// A draw from `0..=max` by keeping low bits and rejecting what is too large.
    #[inline]
    fn masked(&mut self, max: u64) -> u64 {
        if max == 0 {
            return 0;
        }
        let mask = u64::MAX >> max.leading_zeros();
        loop {
            let bits = if max <= u32::MAX.into() {
                self.next_u32().into()
            } else {
                self.next_u64()
            };
            if bits & mask <= max {
                return bits & mask;
            }
        }
    }
}

/// Shuffles from the last item down; `draw(i)` gives a place in `0..=i`.
#[inline]
pub(super) fn shuffle<T>(items: &mut [T], mut draw: impl FnMut(u64) -> u64) {
    for last in (1..items.len()).rev() {
        items.swap(last, draw(last as u64) as usize);
    }
}

/// A member of `range`; `draw(max)` gives an offset in `0..=max`.
#[inline]
pub(super) fn within(range: Range<i64>, draw: impl FnOnce(u64) -> u64) -> Result<i64> {
    if range.is_empty() {
        return Err(empty_range(range));
    }
    let offset = draw(range.end.abs_diff(range.start) - 1);
    Ok(range.start.wrapping_add_unsigned(offset))
}

pub(super) fn empty_range(range: impl std::fmt::Debug) -> Error {
    Error::invalid_argument(format_args!("cannot draw from the empty range {range:?}"))
}
