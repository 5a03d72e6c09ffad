//! A stretch of wall-clock time.

use std::fmt::{self, Display};

use serde::Serialize;

use crate::words;

/// The start and end of a finding, by the clock of one of the hosts that it concerns.
///
/// The times are those at which records were written, so they are only as exact as the plugin's
/// dump interval. A period prints as two ISO times in UTC.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Period {
    pub(crate) start_us: u64,
    pub(crate) end_us: u64,
}

impl Period {
    /// Returns the start, in Unix microseconds.
    pub fn start_us(&self) -> u64 {
        self.start_us
    }

    /// Returns the end, in Unix microseconds.
    pub fn end_us(&self) -> u64 {
        self.end_us
    }

    /// From the earlier of two times to the later.
    pub(crate) fn between(one_us: u64, other_us: u64) -> Self {
        Self {
            start_us: one_us.min(other_us),
            end_us: one_us.max(other_us),
        }
    }

    /// The shortest period that holds both.
    pub(crate) fn union(self, other: Self) -> Self {
        Self {
            start_us: self.start_us.min(other.start_us),
            end_us: self.end_us.max(other.end_us),
        }
    }

    pub(crate) fn length_us(self) -> f64 {
        (self.end_us - self.start_us) as f64
    }

    pub(crate) fn contains(self, timestamp_us: u64) -> bool {
        (self.start_us..=self.end_us).contains(&timestamp_us)
    }

    /// The same period by a clock that is ahead by `offset_us`.
    pub(crate) fn shifted(self, offset_us: f64) -> Self {
        let shift = |time_us: u64| time_us.saturating_add_signed(offset_us as i64);
        Self::between(shift(self.start_us), shift(self.end_us))
    }
}

impl Display for Period {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let decimals = if self.length_us() < 60e6 { 3 } else { 0 };
        let [start, end] = [self.start_us, self.end_us].map(|time| words::iso_time(time, decimals));
        write!(f, "from {start} to {end}")
    }
}
