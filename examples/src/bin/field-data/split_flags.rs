//! The flags that `check` and `prepare` share.

use assay_examples::progress_bar;
use core_tensor::{Error, Result};
use field_data::SplitOptions;

/// What `--help` says of a split's forms.
pub(crate) const FORMS: &str = "\
A SPLIT is a folder with one .npz for each field, or a stack, whose first axis counts the fields:
  train.h5                 an .npy, .npz, .pt, safetensors, .mat or HDF5 file with the arrays of --keys
  'train.h5[:1000, ::4]'   with NumPy's slices, for each array
  'train/*.h5'             several files, one after another
  x.npy,y.npy              input and target, each FILE[:NAME]
  data.mat:x_test,y_test   the same, from one file

A name in --keys may have slices (u[:, 0]), stack a group for each sample (*/data), or join arrays
as channels (p+velocity).";

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub(crate) struct SplitFlags {
    /// The arrays' names; without MASK the mask is all ones [default: init_value,last_value,sparse_mask]
    #[arg(long, value_name = "INPUT,TARGET[,MASK]")]
    keys: Option<String>,
    /// Take any bool, integer or float array, rounded to float32, and in a folder any shape
    #[arg(long)]
    convert: bool,
    /// The number of values in a target [default: 4096 in a folder, and a stack's own]
    #[arg(long, value_name = "P", allow_negative_numbers = true)]
    points: Option<usize>,
    /// The number of values in an input, if it is not P
    #[arg(long, value_name = "Q", allow_negative_numbers = true)]
    input_points: Option<usize>,
    /// The shape of a target that is stored flat
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    shape: Option<Vec<usize>>,
    /// The axis of the channels: 1 is a field's first, and -1 its last
    #[arg(long, value_name = "A", allow_negative_numbers = true)]
    channel_axis: Option<isize>,
    /// Let a stack's second axis count fields too, as with --keys 'u[:, :-1],u[:, 1:]'
    #[arg(long)]
    steps_as_fields: bool,
    /// Allow mask values other than 0 and 1
    #[arg(long)]
    any_mask: bool,
    /// Allow NaN where the mask is 0, and read it as 0; without MASK, the target's NaN make the mask
    #[arg(long)]
    nan_outside_mask: bool,
}

impl SplitFlags {
    pub(crate) fn options(&self) -> Result<SplitOptions> {
        let mut options = SplitOptions::new()
            .convert(self.convert)
            .steps_as_fields(self.steps_as_fields)
            .any_mask(self.any_mask)
            .nan_outside_mask(self.nan_outside_mask)
            .monitor(progress_bar("reading"));
        if let Some(keys) = &self.keys {
            options = options
                .parse_keys(keys)
                .map_err(|error| Error::from(error).context("--keys"))?;
        }
        if let Some(points) = self.points {
            options = options.points(points);
        }
        if let Some(points) = self.input_points {
            options = options.input_points(points);
        }
        if let Some(shape) = &self.shape {
            options = options.shape(shape.clone());
        }
        if let Some(axis) = self.channel_axis {
            options = options.channel_axis(axis);
        }
        Ok(options)
    }
}
