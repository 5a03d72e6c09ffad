//! `score`.

use std::path::PathBuf;

use assay_examples::words::{self, counted};
use assay_examples::{Common, Table, Verdict, left, progress_bar, right};
use core_tensor::{Error, Result};
use field_data::{ArrayPath, ScoreOptions, ScoreReport};

/// How many of the worst fields the text lists.
const FIELDS_SHOWN: usize = 10;

/// Measure how far predictions are from their targets
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  field-data score test.safetensors:targets predictions.npy --max-relative-l2 0.05")]
pub(crate) struct Args {
    /// FILE[:NAME], an array of an .npy, .npz, safetensors or .pt file; its first axis counts the fields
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

impl Args {
    pub(crate) fn run(self, common: &Common) -> Result<Verdict> {
        let target = ArrayPath::locate(&self.target).read()?;
        let prediction = ArrayPath::locate(&self.prediction).read()?;
        let report = field_data::score(target, prediction, &self.options()?).map_err(|error| {
            let (prediction, target) = (self.prediction.display(), self.target.display());
            Error::from(error).context(format_args!("{prediction} against {target}"))
        })?;
        common.show(&report, || self.text(&report))?;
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

    fn text(&self, report: &ScoreReport) -> String {
        let mut paragraphs = vec![score_table(report).to_string()];
        let zeros = report.zero_targets();
        if !zeros.is_empty() {
            paragraphs.push(format!(
                "warning: the target is zero in {}, which swamps the mean relative L2: {}",
                counted(zeros.len(), "field"),
                words::listed(zeros, zeros.len())
            ));
        }
        if let Some(limit) = self.max_relative_l2 {
            let verdict = words::verdict(report.passed());
            let relation = if report.passed() { "within" } else { "above" };
            paragraphs.push(format!(
                "{verdict}: the pooled relative L2 is {relation} {limit}"
            ));
        }
        paragraphs.join("\n\n")
    }
}

/// The pooled and mean figures, and then the worst fields.
fn score_table(report: &ScoreReport) -> Table {
    let mut table = Table::new([
        left(""),
        right("relative L2"),
        right("RMSE"),
        right("MAE"),
        right("largest error"),
        right("VRMSE"),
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
