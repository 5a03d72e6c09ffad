//! `graph-invariants`: shrinks PyG datasets, proves that nothing changed, and locates broken graphs.

mod convert;
mod export;
mod summary;
mod validate;

use std::path::Path;
use std::process::ExitCode;

use assay_examples::{Common, run};
use clap::{Parser, Subcommand};
use core_tensor::{Error, Result};
use graph_invariants::Dataset;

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
    Convert(convert::Convert),
    Export(export::Export),
    Validate(Box<validate::Validate>),
    Merge(validate::Merge),
}

fn main() -> ExitCode {
    let Cli { command, common } = Cli::parse();
    run(&common, || match command {
        Command::Convert(command) => command.run(common.json),
        Command::Export(command) => command.run(common.json),
        Command::Validate(command) => command.run(),
        Command::Merge(command) => command.run(),
    })
}

/// The names in a comma-separated option, without blanks around them or empty ones.
fn names(items: &[String]) -> impl Iterator<Item = &str> {
    let names = items.iter().map(|item| item.trim());
    names.filter(|name| !name.is_empty())
}

/// Refuses to write `output` over one of the dataset's own files.
fn protect(dataset: &Dataset, output: &Path) -> Result<()> {
    if !dataset.has_file(output) {
        return Ok(());
    }
    Err(Error::invalid_argument("this file is an input, and is not overwritten").with_path(output))
}
