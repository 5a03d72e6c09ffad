//! Which graphs are checked.

use std::collections::{BTreeSet, HashSet};
use std::iter;
use std::num::NonZeroI128;
use std::str::FromStr;

use core_tensor::io::Shard;
use core_tensor::random::PythonRandom;
use core_tensor::{Error, Result};

/// Which graphs of a dataset to check. The default is a sample of 8 with seed 0.
///
/// A selection can be parsed from comma-separated items, each an index or `start:stop[:step]`. A
/// range counts as Python's `range` does, and not as a slice. Its start is 0 and its stop the
/// dataset's length unless you give them. Negative indices count from the end, and repeated ones
/// are dropped.
///
/// ```
/// use graph_invariants::Selection;
///
/// assert_eq!("7,-2:2".parse::<Selection>()?.resolve(10)?, [7, 8, 9, 0, 1]);
/// assert_eq!(Selection::sample(4, 0).resolve(1000)?, [0, 394, 864, 999]);
/// # Ok::<(), graph_invariants::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Selection(Kind);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Kind {
    Sample { count: usize, seed: i128 },
    Listed(Vec<Item>),
    All(Option<Shard>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Item {
    One(i128),
    Range {
        start: i128,
        /// The length of the dataset, if absent.
        stop: Option<i128>,
        step: NonZeroI128,
    },
}

impl Selection {
    /// The number of graphs in the default sample.
    #[doc(hidden)]
    pub const DEFAULT_SAMPLE_SIZE: usize = 8;

    /// Selects every graph. The report then gives details only of the graphs that fail.
    ///
    /// ```
    /// use graph_invariants::Selection;
    ///
    /// assert_eq!(Selection::all().resolve(3)?, [0, 1, 2]);
    /// # Ok::<(), graph_invariants::Error>(())
    /// ```
    pub fn all() -> Self {
        Self(Kind::All(None))
    }

    /// Selects one of several consecutive parts of the graphs, for one job of an array.
    /// [`merge`](crate::merge) joins the jobs' reports.
    ///
    /// ```
    /// use graph_invariants::{Selection, Shard};
    ///
    /// assert_eq!(Selection::shard(Shard::new(1, 2)?).resolve(6)?, [3, 4, 5]);
    /// # Ok::<(), graph_invariants::Error>(())
    /// ```
    pub fn shard(shard: Shard) -> Self {
        Self(Kind::All(Some(shard)))
    }

    /// Selects `count` graphs: the first, the last, and others that Python's `random.Random(seed)`
    /// draws. A count of 0 or 1 selects the first graph.
    ///
    /// ```
    /// use graph_invariants::Selection;
    ///
    /// assert_eq!(Selection::sample(2, 0).resolve(1000)?, [0, 999]);
    /// # Ok::<(), graph_invariants::Error>(())
    /// ```
    pub fn sample(count: usize, seed: i128) -> Self {
        Self(Kind::Sample { count, seed })
    }

    /// Selects these graphs, in this order. A repeated index counts once.
    ///
    /// ```
    /// use graph_invariants::Selection;
    ///
    /// assert_eq!(Selection::indices([7, 2, 7]).resolve(10)?, [7, 2]);
    /// # Ok::<(), graph_invariants::Error>(())
    /// ```
    pub fn indices(indices: impl IntoIterator<Item = usize>) -> Self {
        let items = indices.into_iter().map(|index| Item::One(index as i128));
        Self(Kind::Listed(items.collect()))
    }

    /// Returns the indices that this selects in a dataset of `len` graphs.
    ///
    /// # Errors
    /// A listed index is out of range, or the list is empty.
    pub fn resolve(&self, len: usize) -> crate::Result<Vec<usize>> {
        Ok(match &self.0 {
            Kind::Sample { count, seed } => sample(len, *count, *seed)?,
            Kind::Listed(items) => listed(len, items)?,
            Kind::All(shard) => shard.unwrap_or_default().range(len).collect(),
        })
    }

    pub(crate) fn is_exhaustive(&self) -> bool {
        matches!(self.0, Kind::All(_))
    }

    pub(crate) fn as_shard(&self) -> Option<Shard> {
        match self.0 {
            Kind::All(shard) => shard,
            _ => None,
        }
    }
}

impl Default for Selection {
    fn default() -> Self {
        Self::sample(Self::DEFAULT_SAMPLE_SIZE, 0)
    }
}

impl FromStr for Selection {
    type Err = crate::Error;

    fn from_str(text: &str) -> crate::Result<Self> {
        let items = text
            .split(',')
            .map(str::trim)
            .filter(|item| !item.is_empty());
        Ok(Self(Kind::Listed(
            items.map(Item::parse).collect::<Result<_>>()?,
        )))
    }
}

impl Item {
    fn parse(text: &str) -> Result<Self> {
        let invalid =
            |why: &str| Error::invalid_argument(format_args!("bad indices {text:?}: {why}"));
        let malformed = || invalid("expected an integer or start:stop[:step]");
        let number = |part: &str| match part.trim() {
            "" => Ok(None),
            digits => python_int(digits).map(Some).ok_or_else(malformed),
        };
        let (start, stop, step) = match text.split(':').map(number).collect::<Result<Vec<_>>>()?[..]
        {
            [Some(index)] => return Ok(Self::One(index)),
            [start, stop] => (start, stop, None),
            [start, stop, step] => (start, stop, step),
            _ => return Err(malformed()),
        };
        Ok(Self::Range {
            start: start.unwrap_or(0),
            stop,
            step: NonZeroI128::new(step.unwrap_or(1)).ok_or_else(|| invalid("the step is 0"))?,
        })
    }

    /// Lazy, so that an absurd range ends at its first index that is out of range.
    fn values(self, len: usize) -> impl Iterator<Item = i128> {
        let (start, stop, step) = match self {
            Self::One(index) => (index, index.saturating_add(1), 1),
            Self::Range { start, stop, step } => (start, stop.unwrap_or(len as i128), step.get()),
        };
        iter::successors(Some(start), move |value| value.checked_add(step))
            .take_while(move |&value| if step > 0 { value < stop } else { value > stop })
    }
}

/// Python allows single underscores between digits. 64 bits are more than any index needs.
fn python_int(text: &str) -> Option<i128> {
    let mut groups = text.trim_start_matches(['+', '-']).split('_');
    let number: i64 = text.replace('_', "").parse().ok()?;
    groups
        .all(|digits| !digits.is_empty())
        .then_some(number.into())
}

fn listed(len: usize, items: &[Item]) -> Result<Vec<usize>> {
    let mut seen = HashSet::new();
    let mut indices = Vec::new();
    for value in items.iter().flat_map(|item| item.values(len)) {
        let from_start = if value < 0 {
            value + len as i128
        } else {
            value
        };
        match usize::try_from(from_start) {
            Ok(index) if index < len => indices.extend(seen.insert(index).then_some(index)),
            _ => {
                return Err(Error::invalid_argument(format_args!(
                    "index {value} is out of range for {len} graphs"
                )));
            }
        }
    }
    if indices.is_empty() {
        return Err(Error::invalid_argument(
            "the indices select no graph; a range counts as Python's range does, not as a slice",
        ));
    }
    Ok(indices)
}

fn sample(len: usize, count: usize, seed: i128) -> Result<Vec<usize>> {
    if len == 0 {
        return Ok(Vec::new());
    }
    let count = count.clamp(1, len);
    let mut selected = BTreeSet::from([0, len - 1]);
    let mut random = PythonRandom::new(seed);
    while selected.len() < count {
        selected.insert(random.randrange(len as u64)? as usize);
    }
    Ok(selected.into_iter().take(count).collect())
}
