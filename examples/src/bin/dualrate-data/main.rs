//! Builds, checks and serves batches for dual-rate training.

mod batch;
mod cache;
mod check;
mod dataset_args;
mod epoch;
mod fit;
mod list;
mod loader_args;
mod plan;
mod render;
mod score;

use std::process::ExitCode;

use assay_examples::{Common, keep_freed_memory, run};
use clap::{Parser, Subcommand};

/// Token and physics batches from simulated scenes
#[derive(Debug, Parser)]
#[command(
    name = "dualrate-data",
    version,
    after_help = "\
Example:
  dualrate-data cache scenes/train --out cache/train
  dualrate-data check cache/train --tokenizer tokenizer.json
  dualrate-data fit cache/train --out stats.json
  dualrate-data epoch cache/train --tokenizer tokenizer.json --stats stats.json \\
      --pad-id 0 --batch-size 8

Exit status: 0 done, 1 a scene is unfit for training or a rollout has diverged, 2 could not run."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,

    #[command(flatten)]
    common: Common,
}

#[derive(Debug, Subcommand)]
enum Command {
    Cache(cache::Args),
    Check(check::Args),
    List(list::Args),
    Fit(fit::Args),
    Render(render::Args),
    Batch(batch::Args),
    Plan(plan::Args),
    Epoch(epoch::Args),
    Score(score::Args),
}

fn main() -> ExitCode {
    let Cli { command, common } = Cli::parse();
    keep_freed_memory();
    run(&common, || match command {
        Command::Cache(args) => args.run(&common),
        Command::Check(args) => args.run(&common),
        Command::List(args) => args.run(&common),
        Command::Fit(args) => args.run(&common),
        Command::Render(args) => args.run(&common),
        Command::Batch(args) => args.run(&common),
        Command::Plan(args) => args.run(&common),
        Command::Epoch(args) => args.run(&common),
        Command::Score(args) => args.run(&common),
    })
}
