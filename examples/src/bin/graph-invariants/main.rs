//! `graph-invariants`: shrinks PyG datasets, proves that nothing changed, and locates broken graphs.

mod convert;
mod describe;
mod duplicates;
mod export;
mod merge;
mod summary;
mod validate;

use std::process::ExitCode;

use assay_examples::{Common, keep_freed_memory, run};
use clap::{Parser, Subcommand};

const AFTER_HELP: &str = "\
Examples:
  graph-invariants validate --dataset data.pt --schema training --all
  graph-invariants convert poses.pt poses
  graph-invariants validate --compact poses --legacy poses.pt --all --exact

A dataset is a compact folder, a .pt file or a pickle of graphs, a folder of such files, or the root of a PyG dataset.
Exit status: 0 passed, 1 the data failed a check, 2 could not run.";

/// Find what breaks training in a PyTorch Geometric dataset, and shrink it without losing a bit
#[derive(Parser)]
#[command(name = "graph-invariants", version, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    common: Common,
}

#[derive(Subcommand)]
enum Command {
    Describe(describe::Args),
    Duplicates(duplicates::Args),
    Convert(convert::Args),
    Export(export::Args),
    Validate(Box<validate::Args>),
    Merge(merge::Args),
}

fn main() -> ExitCode {
    let Cli { command, common } = Cli::parse();
    keep_freed_memory();
    run(&common, || match command {
        Command::Describe(args) => args.run(&common),
        Command::Duplicates(args) => args.run(&common),
        Command::Convert(args) => args.run(&common),
        Command::Export(args) => args.run(&common),
        Command::Validate(args) => args.run(&common),
        Command::Merge(args) => args.run(&common),
    })
}

/// The names in a comma-separated option, without blanks around them or empty ones.
fn names(items: &[String]) -> impl Iterator<Item = &str> {
    let names = items.iter().map(|item| item.trim());
    names.filter(|name| !name.is_empty())
}
