//! Start and end times, and what makes them invalid.

use std::fmt;
use std::num::NonZeroU64;
use std::ops::Range;

use core_tensor::{Error, Result};

/// What a file holds where an unsigned integer belongs.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Cell {
    #[default]
    Missing,
    Integer(u64),
    /// Scientific notation in a CSV file, such as `9.87654E+14`.
    Rounded,
    /// A database's float or negative number.
    Real(f64),
    /// Anything else, such as text.
    Other,
}

impl Cell {
    /// The value of a field that may be absent, but not nonsense.
    #[inline]
    pub(crate) fn optional(self, field: &str) -> Result<Option<u64>> {
        match self {
            Self::Missing => Ok(None),
            Self::Integer(value) => Ok(Some(value)),
            Self::Rounded => Err(Error::malformed(format_args!(
                "{field} was rounded, probably by a spreadsheet; use the profiler's own file"
            ))),
            Self::Real(_) | Self::Other => Err(Error::malformed(format_args!(
                "{field} is not an unsigned 64-bit integer"
            ))),
        }
    }

    /// The value of a field that nothing depends on, or of a reference. Nonsense is absent.
    #[inline]
    pub(crate) fn if_integer(self) -> Option<u64> {
        match self {
            Self::Integer(value) => Some(value),
            _ => None,
        }
    }

    #[inline]
    fn timestamp(self) -> Result<NonZeroU64, Flaw> {
        match self {
            Self::Missing => Err(Flaw::MissingTimestamp),
            Self::Rounded => Err(Flaw::RoundedTimestamp),
            Self::Real(_) | Self::Other => Err(Flaw::BadTimestamp),
            Self::Integer(value) => NonZeroU64::new(value)
                .filter(|value| i64::try_from(value.get()).is_ok())
                .ok_or(Flaw::BadTimestamp),
        }
    }
}

/// Why the times of a dispatch or copy are invalid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Flaw {
    /// The start or the end is absent.
    MissingTimestamp,
    /// The start or the end is not an integer from 1 to 2<sup>63</sup> − 1.
    BadTimestamp,
    /// A spreadsheet saved the start or the end in scientific notation, and lost digits.
    RoundedTimestamp,
    /// The end lies before the start.
    EndBeforeStart,
    /// A CSV file's `Duration` is not the end minus the start.
    WrongDuration,
}

impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::MissingTimestamp => "a timestamp is missing",
            Self::BadTimestamp => "a timestamp is not an integer from 1 to 2^63-1",
            Self::RoundedTimestamp => {
                "a timestamp is in scientific notation, so a spreadsheet has lost its last digits"
            }
            Self::EndBeforeStart => "its end timestamp is before its start",
            Self::WrongDuration => "its Duration is not the end timestamp minus the start",
        })
    }
}

/// The times of a record. Without a flaw, both are there and in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Span {
    start: Option<NonZeroU64>,
    end: Option<NonZeroU64>,
    flaw: Option<Flaw>,
}

impl Span {
    #[inline]
    pub(crate) fn new(start: Cell, end: Cell) -> Self {
        let (start, end) = (start.timestamp(), end.timestamp());
        let flaw = match (start, end) {
            (Err(flaw), _) | (_, Err(flaw)) => Some(flaw),
            (Ok(start), Ok(end)) => (end < start).then_some(Flaw::EndBeforeStart),
        };
        Self {
            start: start.ok(),
            end: end.ok(),
            flaw,
        }
    }

    /// Checks the times against a duration that the file states as well.
    pub(crate) fn with_stated_duration(mut self, stated: Cell) -> Self {
        if self.duration().is_some_and(|d| stated != Cell::Integer(d)) {
            self.flaw = Some(Flaw::WrongDuration);
        }
        self
    }

    pub(crate) fn start(&self) -> Option<u64> {
        self.start.map(NonZeroU64::get)
    }

    pub(crate) fn end(&self) -> Option<u64> {
        self.end.map(NonZeroU64::get)
    }

    pub(crate) fn flaw(&self) -> Option<Flaw> {
        self.flaw
    }

    /// The start and the end, unless there is a flaw.
    pub(crate) fn range(&self) -> Option<Range<u64>> {
        self.flaw.is_none().then_some(self.start()?..self.end()?)
    }

    pub(crate) fn duration(&self) -> Option<u64> {
        match self.flaw {
            None => Some(self.end()? - self.start()?),
            Some(_) => None,
        }
    }
}
