//! What is wrong with the files of one or more splits.

mod inspect;
mod repeats;
mod report;

use std::path::Path;

use core_tensor::{Error, Result};
use rayon::prelude::*;

pub use report::{CheckReport, SplitListing};

pub(crate) use inspect::{Inspection, inspect};

use crate::read::{Folder, Rows};
use crate::{SplitOptions, SplitSpec, Unit};
use repeats::Fingerprints;

/// Checks every file of the splits under `root`, and looks for fields that occur twice.
///
/// Give the training split first: a field that is also in an earlier split is the leak. Memory
/// grows with the number of files, not with their values.
///
/// # Errors
/// A folder is missing, a split is named twice, or the options are impossible. Bad files, even
/// unreadable ones, are findings in the report.
pub fn check(
    root: impl AsRef<Path>,
    splits: &[SplitSpec],
    options: &SplitOptions,
) -> crate::Result<CheckReport> {
    options.validate()?;
    require_distinct(splits)?;
    let list = |split| Folder::list(root.as_ref(), split);
    let folders = splits.iter().map(list).collect::<Result<Vec<_>>>()?;
    Ok(check_folders(&folders, options)?)
}

fn check_folders(folders: &[Folder], options: &SplitOptions) -> Result<CheckReport> {
    let total = folders.iter().map(|folder| folder.len() as u64).sum();
    let tracker = options.monitor.start(Unit::Items, Some(total));
    let mut fingerprints = Fingerprints::new(folders, options);
    let mut report = CheckReport::new();

    for (split, folder) in folders.iter().enumerate() {
        let examine = |rows: &mut Result<Rows>, index| {
            let rows = rows.as_mut().map_err(|error| error.clone())?;
            let inspection = inspect(folder, index, options, rows.as_mut());
            let fingerprint = inspection.has_values.then(|| fingerprints.of(rows));
            tracker.advance(1)?;
            Ok((inspection, fingerprint))
        };
        let (mut inspections, of_files): (Vec<_>, Vec<_>) = (0..folder.len())
            .into_par_iter()
            .map_init(|| Rows::new(1, options.points), examine)
            .collect::<Result<_>>()?;
        fingerprints.add_split(split, &of_files, &mut inspections)?;
        report.add_split(folder, inspections);
    }
    Ok(report)
}

fn require_distinct(splits: &[SplitSpec]) -> Result<()> {
    if splits.is_empty() {
        return Err(Error::invalid_argument("there is no split to check"));
    }
    for (index, SplitSpec { name, .. }) in splits.iter().enumerate() {
        if splits[..index].iter().any(|earlier| earlier.name == *name) {
            return Err(Error::invalid_argument(format_args!(
                "the split {name} is named twice"
            )));
        }
    }
    Ok(())
}
