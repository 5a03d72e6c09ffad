//! `inspector-log`: validates and analyses the logs of the NCCL/RCCL Inspector plugin.

mod compare;
mod count;
mod export;
mod input;
mod ranks;
mod report;
mod stragglers;
mod summary;
mod text;
mod time;
mod validate;

use std::process::ExitCode;

use assay_examples::{Common, run};
use clap::{Parser, Subcommand};

/// Validate and analyse the logs of the NCCL/RCCL Inspector plugin
#[derive(Debug, Parser)]
#[command(
    name = "inspector-log",
    version,
    after_help = "\
Example:
  inspector-log stragglers logs/

Exit status: 0 passed, 1 the logs failed a check, 2 could not run."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,

    #[command(flatten)]
    common: Common,
}

#[derive(Debug, Subcommand)]
enum Command {
    Validate(validate::Args),
    Count(count::Args),
    Summary(summary::Args),
    Stragglers(stragglers::Args),
    Ranks(ranks::Args),
    Compare(compare::Args),
    Export(export::Args),
    Report(report::Args),
}

fn main() -> ExitCode {
    let Cli { command, common } = Cli::parse();
    run(&common, || match command {
        Command::Validate(args) => args.run(&common),
        Command::Count(args) => args.run(&common),
        Command::Summary(args) => args.run(&common),
        Command::Stragglers(args) => args.run(&common),
        Command::Ranks(args) => args.run(&common),
        Command::Compare(args) => args.run(&common),
        Command::Export(args) => args.run(&common),
        Command::Report(args) => args.run(&common),
    })
}
