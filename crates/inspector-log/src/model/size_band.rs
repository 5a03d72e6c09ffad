//! Message sizes from one power of two up to the next.

use std::fmt::{self, Display};

use crate::words;

/// The sizes from a power of two to just below its double. The size 0 is a band of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct SizeBand {
    pub(crate) least: u64,
}

impl SizeBand {
    pub(crate) fn of(size: u64) -> Self {
        let least = size.checked_ilog2().map_or(0, |log| 1 << log);
        Self { least }
    }

    pub(crate) fn greatest(self) -> u64 {
        self.least + self.least.saturating_sub(1)
    }
}

impl Display for SizeBand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&words::bytes(self.least))?;
        if self.greatest() > self.least {
            write!(f, " to {}", words::bytes(self.least.saturating_mul(2)))?;
        }
        Ok(())
    }
}
