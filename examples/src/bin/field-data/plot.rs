//! `plot`.

use std::path::PathBuf;

use assay_examples::{Common, Verdict};
use core_tensor::Result;
use core_tensor::support::refuse_to_overwrite;
use field_data::{ArrayPath, FieldPlot};
use serde_json::json;

/// Draw one field with a colour bar
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  field-data plot train.safetensors:targets --index 3 --out field.png")]
pub(crate) struct Args {
    /// An array of an .npy, .npz, safetensors or .pt file; its first axis counts the fields
    #[arg(value_name = "FILE[:NAME]")]
    array: PathBuf,
    /// The field to draw, counted from 0
    #[arg(
        long,
        value_name = "I",
        default_value_t = 0,
        allow_negative_numbers = true
    )]
    index: usize,
    /// The PNG file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

impl Args {
    pub(crate) fn run(self, common: &Common) -> Result<Verdict> {
        let array = ArrayPath::locate(&self.array);
        refuse_to_overwrite(&self.out, [array.file()])?;
        let plot = FieldPlot::open(&array, self.index)?;
        plot.save(&self.out)?;

        let document = json!({
            "passed": true, "min": plot.min(), "max": plot.max(), "non_finite": plot.non_finite(),
        });
        let (index, out) = (self.index, self.out.display());
        common.show(&document, || {
            format!("drew field {index} to {out}: {}", facts(&plot))
        })?;
        Ok(Verdict::Passed)
    }
}

fn facts(plot: &FieldPlot) -> String {
    let (columns, rows) = plot.grid();
    let mut facts = vec![format!("{columns} by {rows} points")];
    if let Some((min, max)) = plot.min().zip(plot.max()) {
        facts.push(format!("from {min:.4e} to {max:.4e}"));
    }
    if plot.non_finite() > 0 {
        facts.push(format!("{} not finite (magenta)", plot.non_finite()));
    }
    facts.join(", ")
}
