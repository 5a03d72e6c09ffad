//! `plot`.

use std::path::PathBuf;

use assay_examples::{Common, Verdict, warn};
use core_tensor::support::refuse_to_overwrite;
use core_tensor::{Error, Result};
use field_data::{ArrayPath, FieldPlot, PlotOptions, Prediction, Target};
use serde_json::json;

/// Draw one field, or truth, prediction and error side by side
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  field-data plot train.safetensors:targets --index 3 --out field.png
  field-data plot test.h5:tensor rollout.npy --grid-axes 2,3 --index 0,20 --out step-20.png")]
pub(crate) struct Args {
    /// FILE[:NAME][SLICES], an array of an .npy, .npz, safetensors, .pt, .mat or HDF5 file
    array: PathBuf,
    /// FILE[:NAME][SLICES], a prediction of that array, to draw beside it with the error
    prediction: Option<PathBuf>,
    /// The one or two axes to draw; all others count fields [default: all but the first]
    #[arg(
        long,
        value_name = "A,B",
        value_delimiter = ',',
        allow_hyphen_values = true
    )]
    grid_axes: Option<Vec<isize>>,
    /// The field to draw, counted from 0, or its index along each axis that is not drawn
    #[arg(
        long,
        value_name = "I[,J...]",
        value_delimiter = ',',
        default_value = "0",
        allow_negative_numbers = true
    )]
    index: Vec<usize>,
    /// The PNG file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

impl Args {
    pub(crate) fn run(self, common: &Common) -> Result<Verdict> {
        let array = ArrayPath::locate(&self.array);
        let prediction = self.prediction.as_ref().map(ArrayPath::locate);
        refuse_to_overwrite(
            &self.out,
            prediction.iter().chain([&array]).map(ArrayPath::file),
        )?;
        let (target, options) = (Target::open(&array)?, self.options());
        let plot = match &prediction {
            Some(prediction) => {
                FieldPlot::compare(&target, &Prediction::open(prediction)?, &options)
            }
            None => FieldPlot::of(&target, &options),
        };
        let plot = plot.map_err(|error| Error::from(error).with_path(array.file()))?;
        plot.save(&self.out)?;

        let document = json!({
            "passed": true, "min": plot.min(), "max": plot.max(), "non_finite": plot.non_finite(),
            "max_abs": plot.max_abs(), "grid": plot.grid(), "folded": plot.is_folded(),
        });
        let index: Vec<_> = self.index.iter().map(usize::to_string).collect();
        let (index, out) = (index.join(","), self.out.display());
        common.show(&document, || {
            format!("drew field {index} to {out}: {}", facts(&plot))
        })?;
        if plot.is_folded() {
            warn([
                "a field of one axis was folded into a square; if it is a line, name its axis with --grid-axes",
            ]);
        }
        Ok(Verdict::Passed)
    }

    fn options(&self) -> PlotOptions {
        let options = match self.index[..] {
            [index] => PlotOptions::new().index(index),
            _ => PlotOptions::new().multi_index(self.index.clone()),
        };
        match self.grid_axes.clone() {
            Some(axes) => options.grid_axes(axes),
            None => options,
        }
    }
}

fn facts(plot: &FieldPlot) -> String {
    let (columns, rows) = plot.grid();
    let mut facts = vec![if plot.is_line() {
        format!("a line of {columns} points")
    } else {
        format!("{columns} by {rows} points")
    }];
    if let Some((min, max)) = plot.min().zip(plot.max()) {
        facts.push(format!("from {min:.4e} to {max:.4e}"));
    }
    facts.extend(
        plot.max_abs()
            .map(|error| format!("largest error {error:.4e}")),
    );
    if plot.non_finite() > 0 {
        facts.push(format!("{} not finite (magenta)", plot.non_finite()));
    }
    facts.join(", ")
}
