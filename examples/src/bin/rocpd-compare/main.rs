//! Checks, lists, summarises and compares the profiles of AMD's rocprofv3.

mod check;
mod diff;
mod input;
mod kernels;
mod labels;
mod summary;

use std::process::ExitCode;

use assay_examples::{Common, run};
use clap::{Parser, Subcommand};

/// Check, summarise and compare rocprofv3 profiles, without ROCm
///
/// A profile is a rocpd database, a results.json or a kernel_trace.csv, gzipped or not. A folder
/// stands for the files below it of the first of those kinds that it has.
#[derive(Parser)]
#[command(
    name = "rocpd-compare",
    version,
    after_help = "\
Examples:
  rocpd-compare check 4100_results.json 4100_results.db
  rocpd-compare summary profiles/ --top 10
  rocpd-compare diff main/ branch/ --threshold 0.1

Exit status: 0 passed, 1 the data failed a check, 2 could not run."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    common: Common,
}

#[derive(Subcommand)]
enum Command {
    Check(check::Args),
    Kernels(kernels::Args),
    Summary(summary::Args),
    Diff(diff::Args),
}

fn main() -> ExitCode {
    let Cli { command, common } = Cli::parse();
    run(&common, || match command {
        Command::Check(args) => args.run(&common),
        Command::Kernels(args) => args.run(&common),
        Command::Summary(args) => args.run(&common),
        Command::Diff(args) => args.run(&common),
    })
}
