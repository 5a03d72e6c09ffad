//! Checks, lists, summarises and compares the profiles of AMD's rocprofv3.

mod check;
mod comparison;
mod diff;
mod gate;
mod input;
mod kernels;
mod labels;
mod summary;
mod wall_time;

use std::process::ExitCode;

use assay_examples::{Common, run};
use clap::{Parser, Subcommand};

/// Check, summarise and compare rocprofv3 profiles, without ROCm
///
/// A profile is a rocpd database, a results.json, or a CSV of kernels, counters or kernel
/// statistics, gzipped or not. A folder stands for the processes in the files below it.
#[derive(Parser)]
#[command(
    name = "rocpd-compare",
    version,
    after_help = "\
Examples:
  rocpd-compare gate main/ branch/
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
    Gate(gate::Args),
    Check(check::Args),
    Kernels(kernels::Args),
    Summary(summary::Args),
    Diff(diff::Args),
}

fn main() -> ExitCode {
    let Cli { command, common } = Cli::parse();
    run(&common, || match command {
        Command::Gate(args) => args.run(&common),
        Command::Check(args) => args.run(&common),
        Command::Kernels(args) => args.run(&common),
        Command::Summary(args) => args.run(&common),
        Command::Diff(args) => args.run(&common),
    })
}
