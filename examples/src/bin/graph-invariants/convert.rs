//! `graph-invariants convert`.

use std::path::PathBuf;

use assay_examples::{Common, Table, Verdict, progress_bar, right, words};
use core_tensor::Result;
use graph_invariants::{ConvertOptions, ConvertReport, Dataset, convert};

use crate::names;

/// Write a dataset in the compact form, without losing a bit
#[derive(clap::Args)]
#[command(after_help = "Example:\n  graph-invariants convert poses.pt poses --ignore rdkit_mol")]
pub(crate) struct Args {
    /// The dataset to read
    source: PathBuf,
    /// The folder to write, which must be new or empty
    folder: PathBuf,
    /// The longest edge, to record in the manifest [default: a compact source's, else 6]
    #[arg(long, value_name = "C", allow_negative_numbers = true)]
    cutoff: Option<f64>,
    /// The most graphs in one shard [default: 4096]
    #[arg(long, value_name = "N")]
    shard_graphs: Option<usize>,
    /// Attributes to leave out
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    ignore: Vec<String>,
}

impl Args {
    pub(crate) fn run(self, common: &Common) -> Result<Verdict> {
        let mut options = ConvertOptions::new()
            .ignore(names(&self.ignore))
            .monitor(progress_bar("converting"));
        if let Some(cutoff) = self.cutoff {
            options = options.cutoff(cutoff);
        }
        if let Some(count) = self.shard_graphs {
            options = options.shard_graphs(count);
        }

        let report = convert(&Dataset::open(&self.source)?, &self.folder, &options)?;
        common.show(&report, || table(&report))?;
        Ok(Verdict::Passed)
    }
}

fn table(report: &ConvertReport) -> Table {
    let (before, after) = (report.tensor_bytes(), report.stored_bytes());
    let mut table =
        Table::new(["graphs", "shards", "cutoff", "tensors", "stored", "ratio"].map(right));
    table.row([
        words::count(report.num_graphs()),
        words::count(report.num_shards()),
        report.cutoff().to_string(),
        words::bytes(before),
        words::bytes(after),
        format!("{:.1}×", before as f64 / after.max(1) as f64),
    ]);
    table
}
