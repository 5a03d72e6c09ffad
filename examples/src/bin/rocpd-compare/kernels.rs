//! `rocpd-compare kernels`.

use std::path::PathBuf;

use assay_examples::{Verdict, print_json};
use core_tensor::Result;
use rocpd_compare::{KernelsOptions, Profile, kernels};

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
}

pub(crate) fn run(args: &Args, json: bool) -> Result<Verdict> {
    let profile = Profile::open_all(&args.paths, &crate::read_options())?;
    let options = KernelsOptions::new().skip_invalid(args.skip_invalid);
    let report = kernels(&profile, &options)?;
    if json {
        print_json(&report)?;
    } else {
        crate::note_skipped(report.skipped());
        crate::print_csv(|out| report.write_csv(out))?;
    }
    Ok(Verdict::Passed)
}
