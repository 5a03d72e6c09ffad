//! `graph-invariants`: shrinks PyG datasets, proves that nothing changed, and locates broken graphs.

mod convert;
mod export;
mod memory;
mod merge;
mod summary;
mod validate;

use std::process::ExitCode;

use assay_examples::{Common, run};
use clap::{Parser, Subcommand};

const AFTER_HELP: &str = "\
Example:
  graph-invariants convert poses.pt poses
  graph-invariants validate --compact poses --legacy poses.pt --all --exact

A dataset is a compact folder, a .pt file of graphs, or a folder with one graph per .pt file.
Exit status: 0 passed, 1 the data failed a check, 2 could not run.";

/// Shrink a PyTorch Geometric dataset, prove that nothing changed, and locate every broken graph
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
    Convert(convert::Args),
    Export(export::Args),
    Validate(Box<validate::Args>),
    Merge(merge::Args),
}

fn main() -> ExitCode {
    let Cli { command, common } = Cli::parse();
    memory::keep_freed_memory();
    run(&common, || match command {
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
