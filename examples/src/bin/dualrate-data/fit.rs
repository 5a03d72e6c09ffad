//! `dualrate-data fit`

use std::path::PathBuf;

use assay_examples::{Common, Table, Verdict, left, progress_bar, right, warn};
use core_tensor::Result;
use dualrate_data::{FitOptions, Statistics, fit_with_report};

use crate::dataset_args::DatasetArgs;

const COLUMNS: [&str; 6] = ["x", "y", "vx", "vy", "angle", "angular velocity"];

/// Compute the means and standard deviations that normalise states and steps
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  dualrate-data fit cache/train --out stats.json")]
pub(crate) struct Args {
    #[command(flatten)]
    dataset: DatasetArgs,

    /// Write the statistics file here
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,

    /// Use only M scenes, chosen by the seed
    #[arg(long, value_name = "M")]
    max_scenes: Option<usize>,

    /// Chooses those scenes, as it does for `epoch`
    #[arg(long, value_name = "N", default_value_t = 0, requires = "max_scenes")]
    seed: u64,
}

impl Args {
    pub(crate) fn run(self, common: &Common) -> Result<Verdict> {
        let mut dataset = self.dataset.open(self.out.as_deref())?;
        if let Some(max_scenes) = self.max_scenes {
            dataset = dataset.subset(max_scenes, self.seed)?;
        }
        let options = FitOptions::new().monitor(progress_bar("fitting"));
        let report = fit_with_report(&dataset, &options)?;
        if let Some(path) = &self.out {
            report.statistics().save(path)?;
        }

        common.show(&report, || {
            format!("{}\n\n{report}", table(report.statistics()))
        })?;
        warn(report.warnings());
        Ok(Verdict::Passed)
    }
}

fn table(statistics: &Statistics) -> Table {
    let mut table = Table::new([
        left("column"),
        right("state mean"),
        right("state std"),
        right("delta mean"),
        right("delta std"),
    ]);
    let figures = [
        statistics.state_mean(),
        statistics.state_std(),
        statistics.delta_mean(),
        statistics.delta_std(),
    ];
    for (index, column) in COLUMNS.into_iter().enumerate() {
        let cells = figures.map(|figure| format!("{:.6}", figure[index]));
        table.row([column.to_owned()].into_iter().chain(cells));
    }
    table
}
