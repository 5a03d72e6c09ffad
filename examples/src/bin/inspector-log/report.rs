//! The command `report`.

use std::path::PathBuf;

use assay_examples::{Common, Verdict, print, print_json};
use core_tensor::Result;
use inspector_log::HtmlOptions;

use crate::input::{Filters, Paths};
use crate::{ranks, stragglers};

/// Write one HTML page with the findings and plots
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Example:\n  inspector-log report logs/ --out report.html\n\n\
                        With --json, stdout gets the findings and the summary instead of the page."
)]
pub(crate) struct Args {
    #[command(flatten)]
    paths: Paths,

    /// Write this file instead of stdout
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,

    #[command(flatten)]
    stragglers: stragglers::Thresholds,

    #[command(flatten)]
    ranks: ranks::Thresholds,

    #[command(flatten)]
    filters: Filters,
}

impl Args {
    pub(crate) fn run(self, common: &Common) -> Result<Verdict> {
        let logs = self.paths.logs()?;
        if let Some(path) = &self.out {
            logs.check_output(path)?;
        }
        let options = HtmlOptions::new()
            .stragglers(self.stragglers.options())
            .ranks(self.ranks.options());
        let report = self.filters.job(&logs)?.html_report(&options)?;
        if let Some(path) = &self.out {
            report.save(path)?;
        }
        if common.json {
            print_json(&report)?;
        } else if self.out.is_none() {
            print(report.html().trim_end())?;
        }
        Ok(Verdict::Passed)
    }
}
