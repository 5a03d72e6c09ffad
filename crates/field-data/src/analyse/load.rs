//! A whole split, read on all cores straight into its final arrays.

use std::path::Path;

use core_tensor::Result;
use core_tensor::support::InFile;
use rayon::prelude::*;

use super::inspect;
use crate::memory::into_table;
use crate::read::{Folder, Rows};
use crate::{CheckReport, Split, SplitOptions, SplitSpec, Unit};

impl Split {
    /// Reads and checks the files `root/NAME/*.npz`, in the byte order of their names.
    ///
    /// It does not look for duplicates, nor at other splits; [`check`](crate::check) does.
    ///
    /// # Errors
    /// If there is any finding, [`Error::report`](crate::Error::report) lists them all, and the
    /// kind is `Malformed` if a file is unreadable, else `FailedCheck`. Otherwise: the folder is
    /// missing, the options are impossible, or the split does not fit in memory.
    pub fn load(
        root: impl AsRef<Path>,
        split: &SplitSpec,
        options: &SplitOptions,
    ) -> crate::Result<Self> {
        options.validate()?;
        let folder = Folder::list(root.as_ref(), split)?;
        let (count, points) = (folder.len(), options.points);
        let tracker = options.monitor.start(Unit::Items, Some(count as u64));

        let mut rows = Rows::new(count, points)?;
        let [inputs, targets, masks] = rows.as_mut().map(|array| array.par_chunks_mut(points));
        let inspections = (inputs, targets, masks)
            .into_par_iter()
            .enumerate()
            .map(|(index, row)| {
                let inspection = inspect(&folder, index, options, row.into());
                tracker.advance(1)?;
                Ok(inspection)
            })
            .collect::<Result<Vec<_>>>()?;

        let mut report = CheckReport::new();
        report.add_split(&folder, inspections);
        let warnings = report.into_warnings().in_file(&folder.path)?;
        let [inputs, targets, masks] = rows.0.map(|values| into_table(count, points, values));
        Ok(Self::new(
            folder.names(),
            [inputs?, targets?, masks?],
            warnings,
        ))
    }
}
