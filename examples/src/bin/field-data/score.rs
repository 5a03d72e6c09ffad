//! `score`.

mod text;

use std::path::PathBuf;

use assay_examples::{Common, Verdict, progress_bar};
use core_tensor::{Error, Result};
use field_data::{ArrayPath, Prediction, ScoreOptions, Target};

/// Measure how far predictions are from their targets
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  field-data score test.safetensors:targets predictions.npy --max-mean-relative-l2 0.05
  field-data score test.h5:tensor rollout.npy --grid-axes 2,3 --step-axis 1 --pdebench")]
pub(crate) struct Args {
    /// FILE[:NAME][SLICES], an array of an .npy, .npz, safetensors, .pt, .mat or HDF5 file
    target: PathBuf,
    /// FILE[:NAME][SLICES], of a shape that fits the target's
    prediction: PathBuf,
    /// The target's axes that form one field; all others count fields [default: all but the first]
    #[arg(
        long,
        value_name = "A,B",
        value_delimiter = ',',
        allow_hyphen_values = true
    )]
    grid_axes: Option<Vec<isize>>,
    /// Give the means of each time step along this axis
    #[arg(long, value_name = "A", allow_negative_numbers = true)]
    step_axis: Option<isize>,
    /// Give the means of each channel along this axis
    #[arg(long, value_name = "A", allow_negative_numbers = true)]
    channel_axis: Option<isize>,
    /// Count only points where this array is not zero; it fits the target, a sample or a field
    #[arg(long, value_name = "FILE[:NAME]")]
    mask: Option<PathBuf>,
    /// Count the points where the mask is zero instead
    #[arg(long, requires = "mask")]
    invert_mask: bool,
    /// Weigh each point by the mask's value
    #[arg(long, requires = "mask")]
    weighted: bool,
    /// Add PDEBench's figures, with its conserved, boundary and Fourier errors
    #[arg(long, requires = "grid_axes")]
    pdebench: bool,
    /// Add neuraloperator's relative H1 error
    #[arg(long, requires = "grid_axes")]
    h1: bool,
    /// Take H1's differences one-sided at the edges, instead of wrapping around
    #[arg(long, requires = "h1")]
    non_periodic: bool,
    /// The domain's length along each grid axis, for H1 and the Fourier errors [default: 1 each]
    #[arg(long, value_name = "LX,LY", value_delimiter = ',')]
    domain_size: Option<Vec<f64>>,
    /// Fail if the pooled relative L2 error is above this
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    max_relative_l2: Option<f64>,
    /// Fail if the mean of the fields' relative L2 errors is above this
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    max_mean_relative_l2: Option<f64>,
    /// Fail if any field's relative L2 error is above this
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    max_worst_relative_l2: Option<f64>,
}

impl Args {
    pub(crate) fn run(self, common: &Common) -> Result<Verdict> {
        let target = Target::open(&ArrayPath::locate(&self.target))?;
        let prediction = Prediction::open(&ArrayPath::locate(&self.prediction))?;
        let report = target
            .score(&prediction, &self.options())
            .map_err(|error| {
                let (prediction, target) = (self.prediction.display(), self.target.display());
                Error::from(error).context(format_args!("{prediction} against {target}"))
            })?;
        common.show(&report, || text::text(&report, &self))?;
        Ok(report.passed().into())
    }

    fn options(&self) -> ScoreOptions {
        let mut options = ScoreOptions::new()
            .invert_mask(self.invert_mask)
            .weighted(self.weighted)
            .pdebench(self.pdebench)
            .h1(self.h1)
            .non_periodic(self.non_periodic)
            .monitor(progress_bar("scoring"));
        if let Some(axes) = self.grid_axes.clone() {
            options = options.grid_axes(axes);
        }
        if let Some(axis) = self.step_axis {
            options = options.step_axis(axis);
        }
        if let Some(axis) = self.channel_axis {
            options = options.channel_axis(axis);
        }
        if let Some(mask) = &self.mask {
            options = options.mask_file(ArrayPath::locate(mask));
        }
        if let Some(lengths) = self.domain_size.clone() {
            options = options.domain_size(lengths);
        }
        if let Some(limit) = self.max_relative_l2 {
            options = options.max_relative_l2(limit);
        }
        if let Some(limit) = self.max_mean_relative_l2 {
            options = options.max_mean_relative_l2(limit);
        }
        if let Some(limit) = self.max_worst_relative_l2 {
            options = options.max_worst_relative_l2(limit);
        }
        options
    }
}
