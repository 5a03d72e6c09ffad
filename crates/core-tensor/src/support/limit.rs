//! Limits of size, and memory that may not be there.

use std::io::Read;

use super::words;
use crate::{Error, Result};

/// The most of something that is accepted.
#[derive(Clone, Copy, Debug)]
pub struct Limit {
    most: usize,
    what: &'static str,
}

impl Limit {
    /// `what` follows the number in a message, as in "frames in one scene".
    pub const fn new(most: usize, what: &'static str) -> Self {
        Self { most, what }
    }

    /// The greatest count that is accepted.
    pub const fn most(self) -> usize {
        self.most
    }

    /// Refuses a count above the limit.
    ///
    /// # Errors
    /// [`LimitExceeded`](crate::ErrorKind::LimitExceeded), with a message that names the limit.
    #[inline]
    pub fn check(self, count: usize) -> Result<()> {
        if count > self.most {
            return Err(self.exceeded());
        }
        Ok(())
    }

    /// The error for going past the limit.
    pub fn exceeded(self) -> Error {
        Error::limit_exceeded(format_args!(
            "more than the limit of {} {}",
            words::count(self.most),
            self.what
        ))
    }

    /// All of a reader's bytes. An endless one takes no more memory than the limit.
    ///
    /// # Errors
    /// Reading fails, or there are more bytes than the limit.
    pub fn read_to_end(self, reader: impl Read) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        reader.take(self.most as u64 + 1).read_to_end(&mut bytes)?;
        self.check(bytes.len())?;
        Ok(bytes)
    }
}

/// Makes room for `additional` items of `what`, where `Vec::reserve` would abort the process.
///
/// # Errors
/// [`LimitExceeded`](crate::ErrorKind::LimitExceeded) if the memory is refused.
#[inline]
pub fn reserve<T>(items: &mut Vec<T>, additional: usize, what: &str) -> Result<()> {
    items.try_reserve(additional).map_err(|_| {
        let count = items.len().saturating_add(additional);
        let size = words::bytes(count.saturating_mul(size_of::<T>()) as u64);
        Error::limit_exceeded(format_args!(
            "there is too little memory for {what} ({size})"
        ))
    })
}
