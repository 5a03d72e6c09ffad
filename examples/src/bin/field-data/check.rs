//! `check`.

use std::path::PathBuf;

use assay_examples::{Common, Verdict};
use core_tensor::Result;
use field_data::SplitSpec;

use crate::findings;
use crate::split_flags::{FORMS, SplitFlags};

/// Report every bad field of some splits, and fields that leak from one into another
#[derive(clap::Args)]
#[command(after_help = format!("{FORMS}

Examples:
  field-data check data train=800 tune=100 test=100
  field-data check darcy 'train.mat[:1000, ::5, ::5]' 'test.mat[:100, ::5, ::5]' --keys coeff,sol --convert"))]
pub(crate) struct Args {
    /// The folder that holds the splits
    root: PathBuf,
    /// The splits, training first, each with the number of fields that it must hold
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
