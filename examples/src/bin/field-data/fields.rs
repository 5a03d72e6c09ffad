//! `score` and `plot`.

use std::path::PathBuf;

use assay_examples::{Table, Verdict, human, print, print_json, progress_bar};
use clap::Args;
use core_tensor::{Error, Result};
use field_data::{ArrayPath, FieldPlot, ScoreOptions, ScoreReport};
use serde_json::json;

use crate::{announce, counted, refuse_to_replace};

/// How many of the worst fields, and of the zero targets, the text lists.
const FIELDS_SHOWN: usize = 10;

/// Measure how far predictions are from their targets
#[derive(Args)]
#[command(after_help = "\
Example:
  field-data score test.safetensors:targets predictions.npy --max-relative-l2 0.05")]
pub(crate) struct Score {
    /// FILE[:NAME], an array of an .npy, .npz or .safetensors file; its first axis counts the fields
    target: PathBuf,
    /// FILE[:NAME], of a shape that fits the target's
    prediction: PathBuf,
    /// Count only points where this array is not zero; it fits the target or one field
    #[arg(long, value_name = "FILE[:NAME]")]
    mask: Option<PathBuf>,
    /// Count the points where the mask is zero instead
    #[arg(long, requires = "mask")]
    invert_mask: bool,
    /// Fail if the pooled relative L2 error is above this
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    max_relative_l2: Option<f64>,
}

/// Draw one field with a colour bar
#[derive(Args)]
#[command(after_help = "\
Example:
  field-data plot train.safetensors:targets --index 3 --out field.png")]
pub(crate) struct Plot {
    /// An array of an .npy, .npz or .safetensors file; its first axis counts the fields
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

impl Score {
    pub(crate) fn run(self, json: bool) -> Result<Verdict> {
        let target = ArrayPath::locate(&self.target).read()?;
        let prediction = ArrayPath::locate(&self.prediction).read()?;
        let report = field_data::score(target, prediction, &self.options()?).map_err(|error| {
            let (prediction, target) = (self.prediction.display(), self.target.display());
            Error::from(error).context(format_args!("{prediction} against {target}"))
        })?;
        if json {
            print_json(&report)?
        } else {
            self.print(&report)?
        }
        Ok(report.passed().into())
    }

    fn options(&self) -> Result<ScoreOptions> {
        let mut options = ScoreOptions::new()
            .invert_mask(self.invert_mask)
            .monitor(progress_bar("scoring"));
        if let Some(mask) = &self.mask {
            options = options.mask(ArrayPath::locate(mask).read()?);
        }
        if let Some(limit) = self.max_relative_l2 {
            options = options.max_relative_l2(limit);
        }
        Ok(options)
    }

    fn print(&self, report: &ScoreReport) -> Result<()> {
        print(score_table(report))?;
        let zeros = report.zero_targets();
        if !zeros.is_empty() {
            print(format_args!(
                "\nwarning: the target is zero in {}, which swamps the mean relative L2; first: {:?}",
                counted(zeros.len(), "field"),
                &zeros[..zeros.len().min(FIELDS_SHOWN)]
            ))?;
        }
        let Some(limit) = self.max_relative_l2 else {
            return Ok(());
        };
        let verdict = human::verdict(report.passed());
        let relation = if report.passed() { "within" } else { "above" };
        print(format_args!(
            "\n{verdict}: the pooled relative L2 is {relation} {limit}"
        ))
    }
}

/// The pooled and mean figures, and then the worst fields.
fn score_table(report: &ScoreReport) -> Table {
    let mut table = Table::new([
        "",
        "relative L2>",
        "RMSE>",
        "MAE>",
        "largest error>",
        "VRMSE>",
    ]);
    let mut row = |label: String, figures: [Option<f64>; 5]| {
        let cells =
            figures.map(|figure| figure.map_or("-".to_owned(), |figure| format!("{figure:.4e}")));
        table.row(std::iter::once(label).chain(cells));
    };
    let mut scored: Vec<_> = (report.fields().iter().enumerate())
        .filter_map(|(index, field)| Some((field.relative_l2()?, index, field)))
        .collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));

    let (relative_l2, rmse, mae, max_abs) = (
        report.relative_l2(),
        report.rmse(),
        report.mae(),
        report.max_abs(),
    );
    row(
        "pooled".to_owned(),
        [
            Some(relative_l2),
            Some(rmse),
            Some(mae),
            Some(max_abs),
            None,
        ],
    );
    let means = [
        Some(report.mean_relative_l2()),
        None,
        None,
        None,
        report.mean_vrmse(),
    ];
    row(format!("mean of {}", counted(scored.len(), "field")), means);
    for (rank, (_, index, field)) in scored.into_iter().take(FIELDS_SHOWN).enumerate() {
        let label = format!("field {index}{}", if rank == 0 { " (worst)" } else { "" });
        row(
            label,
            [
                field.relative_l2(),
                field.rmse(),
                field.mae(),
                field.max_abs(),
                field.vrmse(),
            ],
        );
    }
    table
}

impl Plot {
    pub(crate) fn run(self, json: bool) -> Result<Verdict> {
        let array = ArrayPath::locate(&self.array);
        refuse_to_replace(array.file(), &self.out)?;
        let plot = FieldPlot::open(&array, self.index)?;
        plot.save(&self.out)?;

        let ((columns, rows), non_finite) = (plot.grid(), plot.non_finite());
        let mut facts = vec![format!("{columns} by {rows} points")];
        facts.extend(
            plot.min()
                .zip(plot.max())
                .map(|(min, max)| format!("from {min:.4e} to {max:.4e}")),
        );
        facts.extend((non_finite > 0).then(|| format!("{non_finite} not finite (magenta)")));
        let document =
            json!({"passed": true, "min": plot.min(), "max": plot.max(), "non_finite": non_finite});
        let (index, out) = (self.index, self.out.display());
        announce(
            json,
            &document,
            format_args!("drew field {index} to {out}: {}", facts.join(", ")),
        )
    }
}
