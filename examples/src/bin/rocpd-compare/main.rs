//! Checks, lists, summarises and compares the profiles of AMD's rocprofv3.

mod check;
mod diff;
mod kernels;
mod labels;
mod summary;

use std::io::Write;
use std::process::ExitCode;

use assay_examples::{Common, human, note, progress_bar, run, stdout};
use clap::{Parser, Subcommand};
use core_tensor::{Error, Result};
use rocpd_compare::ReadOptions;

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
        Command::Check(args) => check::run(&args, common.json),
        Command::Kernels(args) => kernels::run(&args, common.json),
        Command::Summary(args) => summary::run(&args, common.json),
        Command::Diff(args) => diff::run(&args, common.json),
    })
}

fn read_options() -> ReadOptions {
    ReadOptions::new().monitor(progress_bar("reading"))
}

/// On standard error, so that it stays out of a CSV.
fn note_skipped(count: u64) {
    if count > 0 {
        let count = human::count(count);
        note(format_args!(
            "dispatches skipped as invalid or nameless: {count}"
        ));
    }
}

fn print_csv(write: impl FnOnce(&mut dyn Write) -> rocpd_compare::Result<()>) -> Result<()> {
    write(&mut stdout()).map_err(|error| Error::from(error).context("standard output"))
}

/// The end of a line of totals.
fn skipped_clause(count: u64) -> String {
    match count {
        0 => String::new(),
        _ => format!(", skipped as invalid or nameless: {}", human::count(count)),
    }
}
