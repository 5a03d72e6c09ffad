//! `rocpd-compare kernels`.

use std::path::PathBuf;

use assay_examples::{Common, Verdict, note, print_json, stdout, warn};
use core_tensor::Result;
use rocpd_compare::{KernelsOptions, kernels};

use crate::input::Filters;

/// Print every dispatch, as the CSV of `rocpd convert`
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rocpd-compare kernels 4100_results.db > kernels.csv")]
pub(crate) struct Args {
    /// The files or folders of one run
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Leave out dispatches that are invalid or have no kernel name
    #[arg(long)]
    skip_invalid: bool,

    #[command(flatten)]
    filters: Filters,
}

impl Args {
    pub(crate) fn run(self, common: &Common) -> Result<Verdict> {
        let profile = self.filters.reader(false)?.one(&self.paths)?;
        warn(profile.warnings());
        let options = KernelsOptions::new().skip_invalid(self.skip_invalid);
        let report = kernels(&profile, &options)?;
        if common.json {
            print_json(&report)?;
        } else {
            if report.skipped() > 0 {
                note(&report);
            }
            report.write_csv(stdout())?;
        }
        Ok(Verdict::Passed)
    }
}
