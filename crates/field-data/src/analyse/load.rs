//! A whole split, read on all cores straight into its final arrays.

use std::path::Path;

use core_tensor::Result;
use core_tensor::support::{InFile, try_map};

use super::inspect_block;
use crate::memory::into_table;
use crate::read::{Rows, SplitReader, take_fields};
use crate::{CheckReport, Split, SplitOptions, SplitSpec, Unit};

impl Split {
    /// Reads and checks a split under `root`: the `.npz` files of a folder in the byte order of
    /// their names, or the rows of a stack.
    ///
    /// It does not look for duplicates, nor at other splits; [`check`](crate::check) does.
    ///
    /// ```
    /// use field_data::{Split, SplitOptions, SplitSpec};
    ///
    /// // `u` has the shape (6, 5, 4, 8): trajectories, steps, x and y.
    /// let options = SplitOptions::new().keys("u[:, 0]", "u[:, -1]", None).convert(true);
    /// let spec = SplitSpec::new("waves.npz[:4, :, ::2]");
    /// let split = Split::load("tests/fixtures/stacks", &spec, &options)?;
    /// assert_eq!(split.fields(), 4);
    /// assert_eq!(split.target_shape().unwrap().grid(), [4, 4]);
    /// # Ok::<(), field_data::Error>(())
    /// ```
    ///
    /// # Errors
    /// The split has findings, which [`Error::report`](crate::Error::report) then lists. The kind
    /// is `Malformed` if a file is unreadable, and otherwise `FailedCheck`.
    ///
    /// It is also an error if the split is missing or does not fit in memory, or the options or
    /// slices are invalid.
    pub fn load(
        root: impl AsRef<Path>,
        split: &SplitSpec,
        options: &SplitOptions,
    ) -> crate::Result<Self> {
        let reader = SplitReader::open(root.as_ref(), split, options)?;
        Ok(load(reader, options).in_file(root.as_ref().join(&split.name))?)
    }
}

fn load(reader: SplitReader<'_>, options: &SplitOptions) -> Result<Split> {
    let (count, sizes) = (reader.len(), reader.geometry.sizes());
    let tracker = options.monitor.start(Unit::Items, Some(count as u64));

    let mut rows = Rows::new(count, sizes)?;
    let mut rest = rows.as_mut();
    let blocks = reader.blocks().into_iter();
    let blocks = blocks.map(|fields| (take_fields(&mut rest, fields.len(), sizes), fields));
    let inspections = try_map(blocks.collect::<Vec<_>>(), |(mut rows, fields)| {
        let inspections = inspect_block(&reader, fields, options, &mut rows);
        tracker
            .advance(inspections.len() as u64)
            .map(|()| inspections)
    })?;

    let report = CheckReport::of(&reader, inspections.into_iter().flatten().collect());
    let warnings = report.into_warnings()?;
    let [inputs, targets, masks] = rows
        .0
        .map(|values| into_table(count, values.len() / count, values));
    Ok(Split::new(
        reader.names,
        [inputs?, targets?, masks?],
        reader.geometry,
        warnings,
    ))
}
