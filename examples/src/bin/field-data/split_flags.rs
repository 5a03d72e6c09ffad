//! The flags that `check` and `prepare` share.

use assay_examples::progress_bar;
use core_tensor::{Error, Result};
use field_data::SplitOptions;

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub(crate) struct SplitFlags {
    /// The number of points in a field [default: 4096]
    #[arg(long, value_name = "P", allow_negative_numbers = true)]
    points: Option<usize>,
    /// The arrays' names; without MASK the mask is all ones [default: init_value,last_value,sparse_mask]
    #[arg(long, value_name = "INPUT,TARGET[,MASK]")]
    keys: Option<String>,
    /// Allow mask values other than 0 and 1
    #[arg(long)]
    any_mask: bool,
    /// Take any bool, integer or float array of P elements, rounded to float32
    #[arg(long)]
    convert: bool,
}

impl SplitFlags {
    pub(crate) fn options(&self) -> Result<SplitOptions> {
        let mut options = SplitOptions::new()
            .any_mask(self.any_mask)
            .convert(self.convert)
            .monitor(progress_bar("reading"));
        if let Some(points) = self.points {
            options = options.points(points);
        }
        let Some(keys) = &self.keys else {
            return Ok(options);
        };
        match keys.split(',').collect::<Vec<_>>()[..] {
            [input, target] => Ok(options.keys(input, target, None)),
            [input, target, mask] => Ok(options.keys(input, target, Some(mask))),
            _ => Err(Error::invalid_argument(
                "--keys takes INPUT,TARGET or INPUT,TARGET,MASK",
            )),
        }
    }
}
