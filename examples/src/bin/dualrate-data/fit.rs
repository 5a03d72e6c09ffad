//! `dualrate-data fit`

use std::path::PathBuf;

use assay_examples::{Common, Table, Verdict, human, print, print_json, progress_bar};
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

pub(crate) fn run(args: &Args, common: &Common) -> Result<Verdict> {
    if let Some(out) = &args.out {
        args.dataset.protect_from(out, &[])?;
    }
    let dataset = args.dataset.open()?;
    let options = FitOptions::new().monitor(progress_bar("fitting"));
    let statistics = fit(&dataset, &options)?;
    if let Some(path) = &args.out {
        statistics.save(path)?;
    }

    if common.json {
        print_json(&statistics)?;
    } else {
        let rows = human::count(statistics.count().unwrap_or_default());
        let scenes = human::count(dataset.scene_count() as u64);
        print(table(&statistics))?;
        print(format_args!("\nFitted to {rows} rows of {scenes} scenes"))?;
    }
    Ok(Verdict::Passed)
}

fn table(statistics: &Statistics) -> Table {
    let mut table = Table::new([
        "column",
        "state mean>",
        "state std>",
        "delta mean>",
        "delta std>",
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
