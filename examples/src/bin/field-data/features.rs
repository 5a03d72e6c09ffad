//! `features`.

use std::path::PathBuf;

use assay_examples::words::counted;
use assay_examples::{Common, Verdict};
use core_tensor::Result;
use field_data::{FieldShape, coordinate_features, save_coordinate_features};
use serde_json::json;

/// Write the Fourier features of a grid's coordinates
#[derive(clap::Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "\
Example:
  field-data features --grid 64 --fourier-order 8 --out features.safetensors"
)]
pub(crate) struct Args {
    /// The number of points along each axis; one number G is a square of G by G, and G,1 a line
    #[arg(long, value_name = "G[,H...]", value_delimiter = ',', required = true)]
    grid: Vec<usize>,
    /// The highest frequency; each axis has 1 + 2K features
    #[arg(long, value_name = "K")]
    fourier_order: usize,
    /// The safetensors file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

impl Args {
    pub(crate) fn run(self, common: &Common) -> Result<Verdict> {
        let features = match self.grid[..] {
            [side] => coordinate_features(side, self.fourier_order)?,
            _ => FieldShape::new(&self.grid)?.coordinate_features(self.fourier_order)?,
        };
        save_coordinate_features(&self.out, &features)?;
        common.show(&json!({"passed": true, "shape": features.shape()}), || {
            let points = counted(features.nrows(), "point");
            let each = counted(features.ncols(), "feature");
            format!("wrote {each} of {points} to {}", self.out.display())
        })?;
        Ok(Verdict::Passed)
    }
}
