//! `prepare`.

use std::path::PathBuf;

use assay_examples::{Common, Verdict};
use core_tensor::Result;
use field_data::{Normalisation, PrepareOptions, SplitSpec};

use crate::findings;
use crate::split_flags::{FORMS, SplitFlags};

/// Check a split, and pack it with its statistics into one safetensors file
#[derive(clap::Args)]
#[command(after_help = format!("{FORMS}

Examples:
  field-data prepare data train=800 --fourier-order 8 --out train.safetensors
  field-data prepare data test --transform-from train.safetensors --out test.safetensors
  field-data prepare data flow.h5 --keys 'u[:, :10],u[:, 10]' --channel-axis 1 --normalise-inputs channel --out flow.safetensors"))]
pub(crate) struct Args {
    /// The folder that holds the splits
    root: PathBuf,
    /// The split, with the number of fields that it must hold
    #[arg(value_name = "SPLIT[=COUNT]")]
    split: SplitSpec,
    /// The file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Add coordinate features of this order; a folder's flat fields are taken for squares
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    fourier_order: Option<usize>,
    /// Fit and store a normaliser for the inputs: channel, global, point, min-max or well
    #[arg(long, value_name = "KIND", alias = "normalize-inputs")]
    normalise_inputs: Option<Normalisation>,
    /// Fit and store a normaliser for the targets, of the same kinds
    #[arg(long, value_name = "KIND", alias = "normalize-targets")]
    normalise_targets: Option<Normalisation>,
    /// Copy the transform and the normalisers from an earlier output instead of fitting them
    #[arg(long, value_name = "FILE", conflicts_with_all = ["normalise_inputs", "normalise_targets"])]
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
        if let Some(kind) = self.normalise_inputs {
            options = options.normalise_inputs(kind);
        }
        if let Some(kind) = self.normalise_targets {
            options = options.normalise_targets(kind);
        }
        if let Some(path) = &self.transform_from {
            options = options.transform_from(path)?;
        }
        Ok(options)
    }
}
