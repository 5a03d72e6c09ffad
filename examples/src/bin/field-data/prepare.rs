//! `prepare`.

use std::path::PathBuf;

use assay_examples::{Common, Verdict};
use core_tensor::Result;
use field_data::{PrepareOptions, SplitSpec};

use crate::findings;
use crate::split_flags::SplitFlags;

/// Check a split, and pack it with its target transform into one safetensors file
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  field-data prepare data train=800 --fourier-order 8 --out train.safetensors
  field-data prepare data test --transform-from train.safetensors --out test.safetensors")]
pub(crate) struct Args {
    /// The folder that holds a folder for each split
    root: PathBuf,
    /// The split, with the number of files that it must hold
    #[arg(value_name = "SPLIT[=COUNT]")]
    split: SplitSpec,
    /// The file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Add coordinate features of this order; the points must form a square
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    fourier_order: Option<usize>,
    /// Copy mean and deviation from an earlier output instead of fitting them
    #[arg(long, value_name = "FILE")]
    transform_from: Option<PathBuf>,
    #[command(flatten)]
    files: SplitFlags,
}

impl Args {
    pub(crate) fn run(self, common: &Common) -> Result<Verdict> {
        let report = field_data::prepare(&self.root, &self.split, &self.out, &self.options()?)?;
        common.show(&report, || {
            let text = findings::text(report.check());
            if !report.passed() {
                return text;
            }
            format!("{text}\n{}: {report}", self.out.display())
        })?;
        report.check().require_readable()?;
        Ok(report.passed().into())
    }

    fn options(&self) -> Result<PrepareOptions> {
        let mut options = PrepareOptions::new().split_options(self.files.options()?);
        if let Some(order) = self.fourier_order {
            options = options.fourier_order(order);
        }
        if let Some(path) = &self.transform_from {
            options = options.transform_from(path)?;
        }
        Ok(options)
    }
}
