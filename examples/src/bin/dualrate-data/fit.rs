//! `dualrate-data fit`

use std::path::PathBuf;

use assay_examples::{Common, Table, Verdict, left, progress_bar, right, words};
use core_tensor::Result;
use dualrate_data::{FitOptions, Statistics, fit};

use crate::loader_args::DatasetArgs;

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
}

impl Args {
    pub(crate) fn run(self, common: &Common) -> Result<Verdict> {
        let dataset = self.dataset.open(self.out.as_deref())?;
        let options = FitOptions::new().monitor(progress_bar("fitting"));
        let statistics = fit(&dataset, &options)?;
        if let Some(path) = &self.out {
            statistics.save(path)?;
        }

        common.show(&statistics, || {
            let rows = words::counted(statistics.count().unwrap_or_default(), "row");
            let scenes = words::counted(dataset.len(), "scene");
            format!("{}\n\nFitted to {rows} of {scenes}", table(&statistics))
        })?;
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
