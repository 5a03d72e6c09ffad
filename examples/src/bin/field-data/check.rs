//! `check`.

use std::path::PathBuf;

use assay_examples::{Common, Verdict};
use core_tensor::Result;
use field_data::SplitSpec;

use crate::findings;
use crate::split_flags::SplitFlags;

/// Report every bad file of some splits, and fields that leak from one into another
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  field-data check data train=800 tune=100 test=100
  field-data check darcy train test --points 1024 --keys x,y --convert")]
pub(crate) struct Args {
    /// The folder that holds a folder for each split
    root: PathBuf,
    /// The splits, training first, each with the number of files that it must hold
    #[arg(required = true, value_name = "SPLIT[=COUNT]")]
    splits: Vec<SplitSpec>,
    #[command(flatten)]
    files: SplitFlags,
}

impl Args {
    pub(crate) fn run(self, common: &Common) -> Result<Verdict> {
        let report = field_data::check(&self.root, &self.splits, &self.files.options()?)?;
        common.show(&report, || findings::text(&report))?;
        report.require_readable()?;
        Ok(report.passed().into())
    }
}
