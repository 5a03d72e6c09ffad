//! The graphs that a report names, all of them, for `convert` to leave out.

use std::fmt::{self, Display};
use std::ops::Range;
use std::path::Path;

use core_tensor::io::TextReader;
use core_tensor::support::{Limit, check_version, in_file, json_version, parse_json};
use core_tensor::{Error, Result};
use serde::{Deserialize, Serialize};

use crate::Dataset;

pub(super) const REPORT_VERSION: u8 = 1;
pub(super) const REPORT: &str = "report of graph-invariants";
const REPORT_BYTES: Limit = Limit::new(2 << 30, "bytes in a report (2 GiB)");

/// The flagged graphs of one dataset.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Flagged {
    pub(super) fingerprint: String,
    pub(super) graphs: IndexRanges,
}

/// Indices in ascending order. In JSON they are one string, as `--indices` takes it: `3,7,10:14`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct IndexRanges(Vec<Range<usize>>);

#[derive(Deserialize)]
struct AnyReport {
    #[serde(default)]
    datasets: Vec<Option<String>>,
    flagged: Option<Vec<Flagged>>,
}

/// Reads a saved report, and returns the index of every graph of `dataset` that it flags.
///
/// A report of [`validate`](crate::validate) flags the graphs that fail or cannot be read. A report
/// of [`duplicates`](crate::duplicates) flags those that repeat an earlier graph.
///
/// ```
/// use graph_invariants::{ConvertOptions, Dataset, Selection, ValidateOptions, convert, flagged_graphs, validate};
///
/// # let scratch = tempfile::tempdir()?;
/// # let (report, folder) = (scratch.path().join("report.json"), scratch.path().join("sound"));
/// let poses = Dataset::open("tests/fixtures/v1/docking")?;
/// validate(&poses, &ValidateOptions::new().selection(Selection::all()))?.save(&report)?;
///
/// let broken = flagged_graphs(&report, &poses)?;
/// assert_eq!(broken, [4, 7]);
/// assert_eq!(convert(&poses, &folder, &ConvertOptions::new().exclude(broken))?.num_graphs(), 7);
/// # Ok::<(), graph_invariants::Error>(())
/// ```
///
/// # Errors
/// The file cannot be read, is not such a report, or was made from other data than `dataset`.
pub fn flagged_graphs(report: impl AsRef<Path>, dataset: &Dataset) -> crate::Result<Vec<usize>> {
    Ok(in_file(&report, || {
        let AnyReport { datasets, flagged } = parse_json(&read_report(report.as_ref())?, REPORT)?;
        let Some(flagged) = flagged else {
            return Err(Error::unsupported(
                "this report does not list all the graphs that it flags; make it again",
            ));
        };
        if flagged.is_empty() {
            return Ok(Vec::new());
        }
        let fingerprint = dataset.fingerprint()?;
        // Two files may hold the same data, and then only the later one repeats the other.
        let path = dataset.resolved_path();
        let alike = flagged
            .into_iter()
            .enumerate()
            .filter(|(_, own)| own.fingerprint == fingerprint);
        let own = alike
            .min_by_key(|(place, _)| datasets.get(*place) != Some(&path))
            .map(|(_, own)| own);
        match own.filter(|own| {
            own.graphs
                .0
                .last()
                .is_none_or(|last| last.end <= dataset.len())
        }) {
            Some(own) => Ok(own.graphs.iter().collect()),
            None => Err(Error::invalid_argument(
                "this report is on other data, or the data has changed since; make it again",
            )),
        }
    })?)
}

/// The text of a stored report whose version is known.
pub(super) fn read_report(path: &Path) -> Result<Vec<u8>> {
    let text = REPORT_BYTES.read_to_end(TextReader::open(path)?)?;
    let version = json_version(&text, REPORT)?
        .ok_or_else(|| Error::malformed(format_args!("not a valid {REPORT}: it has no version")))?;
    check_version(version, REPORT_VERSION, REPORT)?;
    Ok(text)
}

impl IndexRanges {
    /// Joins ranges that come in any order.
    pub(super) fn new(mut ranges: Vec<Range<usize>>) -> Self {
        ranges.sort_unstable_by_key(|range| range.start);
        ranges.dedup_by(|later, earlier| {
            let touches = later.start <= earlier.end;
            if touches {
                earlier.end = earlier.end.max(later.end);
            }
            touches
        });
        Self(ranges)
    }

    pub(super) fn into_ranges(self) -> Vec<Range<usize>> {
        self.0
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = usize> {
        self.0.iter().flat_map(Range::clone)
    }
}

impl Display for IndexRanges {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (place, range) in self.0.iter().enumerate() {
            write!(f, "{}{}", if place == 0 { "" } else { "," }, range.start)?;
            if range.len() > 1 {
                write!(f, ":{}", range.end)?;
            }
        }
        Ok(())
    }
}

impl From<IndexRanges> for String {
    fn from(ranges: IndexRanges) -> Self {
        ranges.to_string()
    }
}

impl TryFrom<String> for IndexRanges {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let parse = |item: &str| {
            let (start, end) = item
                .split_once(':')
                .map_or((item, None), |(start, end)| (start, Some(end)));
            let start: usize = start.trim().parse().ok()?;
            let end = end.map_or(start.checked_add(1), |end| end.trim().parse().ok())?;
            (start < end).then_some(start..end)
        };
        let items = text.split(',').filter(|item| !item.trim().is_empty());
        let ranges = items
            .map(|item| parse(item).ok_or_else(|| format!("{item:?} is no index or start:stop")));
        ranges.collect::<Result<_, _>>().map(Self::new)
    }
}
