//! `graph-invariants convert`.

use std::path::PathBuf;

use assay_examples::{Common, Table, Verdict, progress_bar, right, warn, words};
use core_tensor::{Result, escape_controls};
use graph_invariants::{ConvertOptions, ConvertReport, Dataset, convert, flagged_graphs};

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
    /// The most graphs in one shard
    #[arg(long, value_name = "N")]
    shard_graphs: Option<usize>,
    /// Attributes to leave out
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    ignore: Vec<String>,
    /// Leave out the graphs that this report of `validate` or `duplicates` flags; may be repeated
    #[arg(long, value_name = "REPORT")]
    exclude: Vec<PathBuf>,
    /// The version of the format; 1 is for loaders that know no other
    #[arg(long, value_name = "V", default_value_t = ConvertOptions::DEFAULT_FORMAT)]
    format: u8,
}

impl Args {
    pub(crate) fn run(self, common: &Common) -> Result<Verdict> {
        let source = Dataset::open(&self.source)?;
        let mut options = ConvertOptions::new()
            .format(self.format)
            .ignore(names(&self.ignore))
            .monitor(progress_bar("converting"));
        if let Some(cutoff) = self.cutoff {
            options = options.cutoff(cutoff);
        }
        if let Some(count) = self.shard_graphs {
            options = options.shard_graphs(count);
        }
        for report in &self.exclude {
            options = options.exclude(flagged_graphs(report, &source)?);
        }

        let report = convert(&source, &self.folder, &options)?;
        common.show(&report, || text(&report))?;
        warn(report.warnings());
        Ok(Verdict::Passed)
    }
}

fn text(report: &ConvertReport) -> String {
    let mut lines = vec![table(report).to_string()];
    if report.num_excluded() > 0 {
        lines.push(format!(
            "left out {}",
            words::counted(report.num_excluded(), "graph")
        ));
    }
    for (class, &count) in report.classes() {
        let (graphs, class) = (words::counted(count, "graph"), escape_controls(class));
        lines.push(format!(
            "{graphs} of the class {class}: give a loader that class, or it may batch them wrongly"
        ));
    }
    lines.join("\n")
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
