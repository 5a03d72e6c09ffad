//! What the commands share in reading profiles.

use std::path::PathBuf;

use assay_examples::progress_bar;
use core_tensor::Result;
use rocpd_compare::{Profile, ReadOptions, Selection, TimeBound};

/// Which dispatches a command sees.
#[derive(clap::Args)]
#[command(about = None, long_about = None, next_help_heading = "Choosing dispatches")]
pub(crate) struct Filters {
    /// Keep only kernels whose name has a match; may be repeated
    #[arg(long, value_name = "REGEX")]
    include: Vec<String>,

    /// Leave out kernels whose name has a match; may be repeated
    #[arg(long, value_name = "REGEX")]
    exclude: Vec<String>,

    /// Leave out each kernel's first N calls in each process, as warm-up
    #[arg(long, value_name = "N")]
    skip_first: Option<u64>,

    /// Leave out what starts earlier: a share (25%), a time after a process's first dispatch
    /// (1.5s, 200ms), or a timestamp in nanoseconds
    #[arg(long, value_name = "TIME")]
    start: Option<TimeBound>,

    /// Leave out what ends later; TIME is written as for --start
    #[arg(long, value_name = "TIME")]
    end: Option<TimeBound>,

    /// Name each dispatch after its ROCTx range, as rocprofv3's CSV does with the same flag
    #[arg(long)]
    kernel_rename: bool,
}

/// Reads profiles, and keeps the chosen dispatches.
pub(crate) struct Reader {
    pub(crate) options: ReadOptions,
    selection: Selection,
}

impl Filters {
    /// `timings_only` says that the command itself needs no more than names, times and GPUs.
    pub(crate) fn reader(&self, timings_only: bool) -> Result<Reader> {
        let mut selection = Selection::new().kernel_rename(self.kernel_rename);
        for pattern in &self.include {
            selection = selection.include(pattern)?;
        }
        for pattern in &self.exclude {
            selection = selection.exclude(pattern)?;
        }
        if let Some(calls) = self.skip_first {
            selection = selection.skip_first(calls);
        }
        if let Some(bound) = self.start {
            selection = selection.start(bound);
        }
        if let Some(bound) = self.end {
            selection = selection.end(bound);
        }
        let options = ReadOptions::new()
            .timings_only(timings_only && !self.kernel_rename)
            .monitor(progress_bar("reading"));
        Ok(Reader { options, selection })
    }
}

impl Reader {
    pub(crate) fn one(&self, paths: &[PathBuf]) -> Result<Profile> {
        Ok(Profile::open_all(paths, &self.options)?.select(&self.selection)?)
    }

    pub(crate) fn pair(&self, [left, right]: [&[PathBuf]; 2]) -> Result<[Profile; 2]> {
        self.select(Profile::open_pair(left, right, &self.options)?)
    }

    /// Each path is one run.
    pub(crate) fn repeats(&self, paths: &[PathBuf]) -> Result<Profile> {
        let runs = paths
            .iter()
            .map(|path| Profile::open_all([path], &self.options));
        let runs = runs.collect::<Result<Vec<_>, _>>()?;
        Ok(Profile::from_repeats(runs)?.select(&self.selection)?)
    }

    pub(crate) fn select(&self, (left, right): (Profile, Profile)) -> Result<[Profile; 2]> {
        Ok([
            left.select(&self.selection)?,
            right.select(&self.selection)?,
        ])
    }
}
