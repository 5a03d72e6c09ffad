//! What is wrong with the fields of one or more splits.

mod fingerprint;
mod inspect;
mod repeats;
mod report;
mod whole_split;

use std::ops::Range;
use std::path::Path;

use core_tensor::io::Tracker;
use core_tensor::{Error, Result};
use rayon::prelude::*;

pub use report::{CheckReport, SplitListing};

pub(crate) use inspect::{Inspection, inspect_block};

use crate::read::{Rows, RowsMut, SplitReader, take_fields};
use crate::{Split, SplitOptions, SplitSpec, Unit};
use fingerprint::Fingerprint;
use repeats::Repeats;

/// Checks every field of the splits under `root`, and looks for fields that occur twice. Bad data
/// is not an error: the report lists it.
///
/// Give the training split first: a field that is also in an earlier split is the leak. Memory
/// grows with the number of fields, not with their values.
///
/// ```
/// use field_data::{FindingKind, SplitOptions, SplitSpec, check};
///
/// let splits = [SplitSpec::new("train").count(3), SplitSpec::new("test")];
/// let report = check("tests/fixtures/splits", &splits, &SplitOptions::new().points(9))?;
/// assert_eq!(report.findings()[0].kind(), FindingKind::Leak);
/// assert_eq!(report.findings()[0].same_as(), Some("train/b.npz"));
/// # Ok::<(), field_data::Error>(())
/// ```
///
/// # Errors
/// A split is missing or named twice, or the options or slices are invalid. Bad files, even
/// unreadable ones, are findings in the report.
pub fn check(
    root: impl AsRef<Path>,
    splits: &[SplitSpec],
    options: &SplitOptions,
) -> crate::Result<CheckReport> {
    let open = |split| SplitReader::open(root.as_ref(), split, options);
    let readers = splits.iter().map(open).collect::<Result<Vec<_>>>()?;
    Ok(check_all(&readers, options)?)
}

/// Checks splits that are in memory, each under a name, for leaks, duplicates and suspicious
/// values. Give the training split first. Of the options, only [`any_mask`](SplitOptions::any_mask)
/// and [`monitor`](SplitOptions::monitor) apply.
///
/// ```
/// use field_data::{Split, SplitOptions, check_splits};
///
/// let split = Split::open("tests/fixtures/v1/prepared.safetensors")?;
/// let report = check_splits(&[("train", &split), ("test", &split)], &SplitOptions::new())?;
/// assert_eq!(report.findings().len(), split.fields());
/// # Ok::<(), field_data::Error>(())
/// ```
///
/// # Errors
/// There is no split, two have one name, or the work is cancelled.
pub fn check_splits(
    splits: &[(&str, &Split)],
    options: &SplitOptions,
) -> crate::Result<CheckReport> {
    let readers = splits
        .iter()
        .map(|(name, split)| SplitReader::in_memory(name, split));
    Ok(check_all(&readers.collect::<Vec<_>>(), options)?)
}

fn check_all(readers: &[SplitReader<'_>], options: &SplitOptions) -> Result<CheckReport> {
    require_distinct(readers)?;
    let total = readers.iter().map(|reader| reader.len() as u64).sum();
    let tracker = options.monitor.start(Unit::Items, Some(total));
    let mut repeats = Repeats::new(readers);
    let mut report = CheckReport::new();

    for (split, reader) in readers.iter().enumerate() {
        let sizes = reader.geometry.sizes();
        let mut inspections = scan(reader, options, &tracker, |_, inspections, mut rows| {
            for inspection in inspections {
                let [input, target, _] = take_fields(&mut rows, 1, sizes);
                inspection.fingerprint = inspection
                    .has_values
                    .then(|| Fingerprint::of(input, target));
            }
            Ok(())
        })?;
        repeats.add_split(split, &mut inspections);
        report.add_split(reader, &readers[..split], inspections);
    }
    Ok(report)
}

/// Inspects all fields on all cores, and lends each block to `take` while it is in the cache.
pub(crate) fn scan(
    reader: &SplitReader<'_>,
    options: &SplitOptions,
    tracker: &Tracker,
    take: impl Fn(Range<usize>, &mut [Inspection], RowsMut<'_>) -> Result<()> + Sync,
) -> Result<Vec<Inspection>> {
    let (blocks, sizes) = (reader.blocks(), reader.geometry.sizes());
    let longest = blocks.iter().map(Range::len).max().unwrap_or(0);
    let examine = |room: &mut Result<Rows>, fields: Range<usize>| {
        let room = room.as_mut().map_err(|error| error.clone())?;
        let mut rows = take_fields(&mut room.as_mut(), fields.len(), sizes);
        let mut inspections = inspect_block(reader, fields.clone(), options, &mut rows);
        tracker.advance(fields.len() as u64)?;
        take(fields, &mut inspections, rows)?;
        Ok(inspections)
    };
    let blocks = blocks
        .into_par_iter()
        .map_init(|| Rows::new(longest, sizes), examine);
    Ok(blocks
        .collect::<Result<Vec<_>>>()?
        .into_iter()
        .flatten()
        .collect())
}

fn require_distinct(readers: &[SplitReader<'_>]) -> Result<()> {
    if readers.is_empty() {
        return Err(Error::invalid_argument("there is no split to check"));
    }
    for (index, reader) in readers.iter().enumerate() {
        let name = &reader.spec.name;
        if readers[..index]
            .iter()
            .any(|earlier| earlier.spec.name == *name)
        {
            return Err(Error::invalid_argument(format_args!(
                "the split {name} is named twice"
            )));
        }
    }
    Ok(())
}
