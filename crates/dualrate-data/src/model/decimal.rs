//! Numbers with a fixed count of decimals: as text, and as the integers behind that text.

use std::fmt::{self, Display};

/// Prints as Python's `{:.Nf}` does, which is as Rust does but for NaN.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fixed<const DECIMALS: usize>(pub(crate) f64);

impl<const DECIMALS: usize> Display for Fixed<DECIMALS> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.is_nan() {
            return f.write_str("nan");
        }
        write!(f, "{:.DECIMALS$}", self.0)
    }
}

/// The digits that `Fixed<4>` prints, found without forming text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Decimal {
    pub(crate) is_negative: bool,
    pub(crate) whole: u64,
    /// The four decimals.
    pub(crate) fraction: u64,
}

impl Decimal {
    /// `None` unless the value is finite and smaller than 2⁴⁸.
    ///
    /// A float is m · 2^e, so 10⁴ times it is 625 m · 2^(e + 4), and 625 m fits 63 bits. The
    /// rounding is therefore exact, which a product of floats would not be near a tie.
    #[inline]
    pub(crate) fn new(value: f64) -> Option<Self> {
        const MANTISSA_BITS: u32 = 52;
        const EXPONENT_BIAS: i32 = 1023 + MANTISSA_BITS as i32;

        let bits = value.abs().to_bits();
        let mantissa = bits & ((1 << MANTISSA_BITS) - 1) | 1 << MANTISSA_BITS;
        let exponent = (bits >> MANTISSA_BITS) as i32 - EXPONENT_BIAS;
        let scaled = match -(exponent + 4) {
            ..=0 => return None,
            shift @ 1..64 => shift_to_nearest_even(mantissa * 625, shift),
            // Less than half of the last decimal; zero and the subnormals end here.
            64.. => 0,
        };
        Some(Self {
            is_negative: value.is_sign_negative(),
            whole: scaled / 10_000,
            fraction: scaled % 10_000,
        })
    }
}

fn shift_to_nearest_even(value: u64, shift: i32) -> u64 {
    let almost_half = (1 << (shift - 1)) - 1;
    let is_odd = (value >> shift) & 1;
    (value + almost_half + is_odd) >> shift
}

#[cfg(test)]
mod tests {
    use core_tensor::random::Generator;

    use super::*;

    fn assert_same_digits(value: f64) {
        let decimal = Decimal::new(value).unwrap();
        let sign = if decimal.is_negative { "-" } else { "" };
        let text = format!("{sign}{}.{:04}", decimal.whole, decimal.fraction);
        assert_eq!(text, format!("{value:.4}"), "{value:e}");
    }

    #[test]
    fn digits_are_the_standard_librarys_at_and_around_ties() {
        let mut random = Generator::new(1);
        for digits in 0..18 {
            for _ in 0..500 {
                let below = random.integers(0..10_i64.pow(digits)).unwrap();
                let tie = (below as f64 + 0.5) / 1e4;
                for value in [tie, tie.next_up(), tie.next_down(), -tie] {
                    assert_same_digits(value);
                }
            }
        }
        (0..4096).for_each(|n| assert_same_digits(f64::from(n) / 32.0));
    }

    #[test]
    fn every_exponent_is_rounded_or_declined() {
        for exponent in -1074..48 {
            let power = f64::from(exponent).exp2();
            for value in [power, -power, (2.0 * power).next_down()] {
                assert_same_digits(value);
            }
        }
        assert_same_digits(0.0);
        assert_same_digits(-0.0);
        for value in [48_f64.exp2(), f64::MIN, f64::INFINITY, f64::NAN] {
            assert_eq!(Decimal::new(value), None);
        }
    }
}
