//! The start or the end of a time window.

use std::ops::Range;
use std::str::FromStr;

use crate::Error;

const UNITS: [(&str, f64); 5] = [
    ("ns", 1.0),
    ("us", 1e3),
    ("µs", 1e3),
    ("ms", 1e6),
    ("s", 1e9),
];

/// The start or the end of a [`Selection`](crate::Selection)'s time window.
///
/// ```
/// use rocpd_compare::TimeBound;
///
/// assert_eq!("25%".parse::<TimeBound>()?, TimeBound::Fraction(0.25));
/// assert_eq!("1.5ms".parse::<TimeBound>()?, TimeBound::Elapsed(1_500_000));
/// assert_eq!("781470909013049".parse::<TimeBound>()?, TimeBound::Timestamp(781470909013049));
/// # Ok::<(), rocpd_compare::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum TimeBound {
    /// A fraction, from 0 to 1, of the time from a process's first dispatch to the end of its last.
    Fraction(f64),
    /// Nanoseconds after the start of a process's first dispatch.
    Elapsed(u64),
    /// Nanoseconds since boot, as the profile has them.
    Timestamp(u64),
}

impl TimeBound {
    /// The timestamp, in a process whose dispatches take `whole`.
    pub(super) fn within(self, whole: &Range<u64>) -> u64 {
        match self {
            Self::Fraction(fraction) => {
                let elapsed = (fraction * (whole.end - whole.start) as f64).round() as u64;
                whole.start.saturating_add(elapsed)
            }
            Self::Elapsed(elapsed) => whole.start.saturating_add(elapsed),
            Self::Timestamp(time) => time,
        }
    }

    pub(super) fn is_valid(self) -> bool {
        !matches!(self, Self::Fraction(fraction) if !(0.0..=1.0).contains(&fraction))
    }

    fn parse(text: &str) -> Option<Self> {
        let number = |digits: &str| {
            digits
                .trim()
                .parse()
                .ok()
                .filter(|x: &f64| x.is_finite() && *x >= 0.0)
        };
        if let Some(percent) = text.strip_suffix('%') {
            return Some(Self::Fraction(number(percent)? / 100.0));
        }
        match UNITS
            .iter()
            .find_map(|(unit, ns)| Some((text.strip_suffix(unit)?, ns)))
        {
            Some((digits, ns)) => Some(Self::Elapsed((number(digits)? * ns).round() as u64)),
            None => text.parse().ok().map(Self::Timestamp),
        }
    }
}

impl FromStr for TimeBound {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let bound = Self::parse(text.trim()).filter(|bound| bound.is_valid());
        bound.ok_or_else(|| {
            let message = format!(
                "`{text}` is no time; give a share such as 25%, a time after the first dispatch \
                 such as 1.5s or 200ms, or a timestamp in nanoseconds"
            );
            core_tensor::Error::invalid_argument(message).into()
        })
    }
}
