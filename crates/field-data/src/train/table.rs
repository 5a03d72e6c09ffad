//! Values that statistics are fitted to, in memory or not.

use std::borrow::Cow;
use std::ops::Range;

use core_tensor::Result;

/// A row-major table with a row for each field.
pub(crate) trait Table: Sync {
    type Value: Copy + Into<f64>;

    fn fetch(&self, range: Range<usize>) -> Result<Cow<'_, [Self::Value]>>;
}

impl<T: Copy + Into<f64> + Sync> Table for [T] {
    type Value = T;

    fn fetch(&self, range: Range<usize>) -> Result<Cow<'_, [T]>> {
        Ok(Cow::Borrowed(&self[range]))
    }
}
