//! One job's part of some work.

use std::fmt::{self, Display};
use std::ops::Range;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// One job's part of some work: part K of N disjoint parts, with K from 0. Its text and serde form
/// is `K/N`. The default, `0/1`, is all the work.
///
/// There are two ways to divide items, and all the jobs must use the same one:
/// [`range`](Self::range) gives each job consecutive items, and [`deals`](Self::deals) assigns them
/// round-robin.
///
/// ```
/// let shard: core_tensor::io::Shard = "1/3".parse()?;
/// assert_eq!(shard.range(10), 3..6);
/// assert!((0..10).filter(|&item| shard.deals(item)).eq([1, 4, 7]));
/// # Ok::<(), core_tensor::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Shard {
    index: usize,
    count: usize,
}

impl Shard {
    /// Creates part `index` of `count`, where `index` counts from 0.
    ///
    /// ```
    /// use core_tensor::io::Shard;
    ///
    /// assert_eq!(Shard::new(0, 8)?.to_string(), "0/8");
    /// assert!(Shard::new(8, 8).is_err());
    /// # Ok::<(), core_tensor::Error>(())
    /// ```
    ///
    /// # Errors
    /// `index` is not below `count`.
    pub fn new(index: usize, count: usize) -> Result<Self> {
        if index >= count {
            return Err(Error::invalid_argument(format_args!(
                "there is no shard {index}/{count}: K counts from 0 and must be below N"
            )));
        }
        Ok(Self { index, count })
    }

    /// Returns K, the number of this part.
    pub fn index(&self) -> usize {
        self.index
    }

    /// Returns N, the number of parts.
    pub fn count(&self) -> usize {
        self.count
    }

    /// Returns this part's items when `len` items are cut into N consecutive ranges of nearly equal
    /// length.
    pub fn range(&self, len: usize) -> Range<usize> {
        let boundary = |part: usize| (len as u128 * part as u128 / self.count as u128) as usize;
        boundary(self.index)..boundary(self.index + 1)
    }

    /// Returns whether `item` belongs to this part when items are assigned round-robin, that is,
    /// whether `item % N == K`.
    pub fn deals(&self, item: usize) -> bool {
        item % self.count == self.index
    }

    /// Returns whether `item % N == K`, as [`deals`](Self::deals) does.
    #[deprecated = "use `deals`; this says nothing about `range`"]
    pub fn contains(&self, item: usize) -> bool {
        self.deals(item)
    }
}

impl Default for Shard {
    fn default() -> Self {
        Self { index: 0, count: 1 }
    }
}

impl Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let number = |part: &str| part.trim().parse().ok();
        let (index, count) = text
            .split_once('/')
            .and_then(|(index, count)| number(index).zip(number(count)))
            .ok_or_else(|| {
                Error::invalid_argument(format_args!(
                    "a shard is written K/N, such as 0/8, not {text:?}"
                ))
            })?;
        Self::new(index, count)
    }
}

impl TryFrom<String> for Shard {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}
