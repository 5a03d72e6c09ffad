//! The command `export`.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use assay_examples::words::counted;
use assay_examples::{Common, Verdict, note, stdout};
use core_tensor::{Error, Result};
use inspector_log::{ExportFormat, ExportOptions, ExportReport, Shard, export, export_to_file};

use crate::input::{Filters, Paths, warn_of, with_hint};
use crate::{ranks, stragglers};

/// Write the records as CSV, Parquet or a trace for Perfetto, or the verdicts for Prometheus
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Example:\n  inspector-log export logs/ --format parquet --out job.parquet\n  \
                  inspector-log export logs/ --format prometheus --last 10m --out job.prom\n\n\
                  The thresholds apply only to the format prometheus."
)]
pub(crate) struct Args {
    #[command(flatten)]
    paths: Paths,

    /// The format to write
    #[arg(long)]
    format: Format,

    /// Write this file instead of stdout, which then gets the counts
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,

    /// One row for each instance of a collective instead of each record
    #[arg(long)]
    instances: bool,

    /// Export only file i of the sorted list where i mod N is K
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,

    #[command(flatten)]
    stragglers: stragglers::Thresholds,

    #[command(flatten)]
    ranks: ranks::Thresholds,

    #[command(flatten)]
    filters: Filters,
}

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
enum Format {
    Csv,
    Parquet,
    Trace,
    Prometheus,
}

impl Args {
    pub(crate) fn run(self, common: &Common) -> Result<Verdict> {
        let (logs, options) = (self.paths.logs()?, self.options());
        let exported = match &self.out {
            Some(path) => export_to_file(&logs, &options, path),
            None if self.format == Format::Parquet && io::stdout().is_terminal() => {
                return Err(Error::invalid_argument(
                    "Parquet is not text; give --out FILE",
                ));
            }
            None => export(&logs, &options, stdout()),
        };
        let report = exported.map_err(with_hint)?;
        warn(&report);
        if self.out.is_some() {
            common.show(&report, || &report)?;
        }
        Ok(Verdict::Passed)
    }

    fn options(&self) -> ExportOptions {
        let format = match self.format {
            Format::Csv => ExportFormat::Csv,
            Format::Parquet => ExportFormat::Parquet,
            Format::Trace => ExportFormat::Trace,
            Format::Prometheus => ExportFormat::Prometheus,
        };
        ExportOptions::new()
            .format(format)
            .instances(self.instances)
            .shard(self.shard.unwrap_or_default())
            .read(self.filters.options())
            .stragglers(self.stragglers.options())
            .ranks(self.ranks.options())
    }
}

fn warn(report: &ExportReport) {
    warn_of(report.losses());
    let records = |count| counted(count, "record");
    if report.left_out() > 0 {
        note(format_args!(
            "warning: left out {} (p2p, without a time, or with a repeated coll_sn)",
            records(report.left_out())
        ));
    }
    if report.approximate() > 0 {
        note(format_args!(
            "warning: the start of {} is approximate, maybe by seconds; only verbose logs have \
             kernel times",
            records(report.approximate())
        ));
    }
}
