//! Floats spelled as Python spells them.

use std::fmt::{self, Display};

/// A float that prints as Python's `repr` does: with the fewest digits that read back to the same
/// value, and in exponent form below 1e-4 and from 1e16.
///
/// ```
/// use core_tensor::io::PythonFloat;
///
/// assert_eq!(PythonFloat(3.0).to_string(), "3.0");
/// assert_eq!(PythonFloat(0.00001).to_string(), "1e-05");
/// assert_eq!(PythonFloat(-1.5e16).to_string(), "-1.5e+16");
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(clippy::exhaustive_structs, reason = "a plain wrapper")]
pub struct PythonFloat(pub f64);

impl Display for PythonFloat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let value = self.0;
        if !value.is_finite() {
            return f.write_str(&value.to_string().to_lowercase());
        }
        let scientific = shortest_digits(value);
        let (mantissa, exponent) = scientific.split_once('e').ok_or(fmt::Error)?;
        let exponent: i32 = exponent.parse().map_err(|_| fmt::Error)?;
        if !(-4..16).contains(&exponent) {
            return write!(f, "{mantissa}e{exponent:+03}");
        }
        let decimals = (fraction_digits(mantissa) as i32 - exponent).max(1) as usize;
        let rounded = format!("{value:.decimals$}");
        if rounded.parse() == Ok(value) {
            f.write_str(&rounded)
        } else {
            write!(f, "{value:?}")
        }
    }
}

/// Where two shortest spellings are equally near, Rust takes the upper and Python the even one.
/// Rounding to that many digits gives the even one, but next to a power of two may not read back.
fn shortest_digits(value: f64) -> String {
    let shortest = format!("{value:e}");
    let decimals = fraction_digits(&shortest);
    let rounded = format!("{value:.decimals$e}");
    if rounded.parse() == Ok(value) {
        rounded
    } else {
        shortest
    }
}

fn fraction_digits(number: &str) -> usize {
    let fraction = number.split_once('.').map_or("", |(_, rest)| rest);
    fraction.bytes().take_while(u8::is_ascii_digit).count()
}
