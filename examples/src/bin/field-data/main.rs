//! Checks, packs, samples, scores and plots PDE training fields.

mod check;
mod config;
mod device;
mod draw;
mod features;
mod findings;
mod plot;
mod prepare;
mod queries;
mod score;
mod split_flags;

use std::process::ExitCode;

use assay_examples::Common;
use clap::{Parser, Subcommand};

/// Check, pack, sample, score and plot PDE training fields, with NumPy's numbers.
#[derive(Parser)]
#[command(
    name = "field-data",
    version,
    after_help = "\
Examples:
  field-data check data train=800 test=200
  field-data prepare data train=800 --fourier-order 8 --out train.safetensors

Exit status: 0 passed, 1 the data failed a check, 2 could not run."
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    common: Common,
}

#[derive(Subcommand)]
enum Command {
    Check(check::Args),
    Prepare(prepare::Args),
    Queries(queries::Args),
    Features(features::Args),
    Score(score::Args),
    Plot(plot::Args),
    Config(config::Args),
    Draw(draw::Args),
    Device(device::Args),
}

fn main() -> ExitCode {
    let Arguments { command, common } = Arguments::parse();
    assay_examples::run(&common, || match command {
        Command::Check(args) => args.run(&common),
        Command::Prepare(args) => args.run(&common),
        Command::Queries(args) => args.run(&common),
        Command::Features(args) => args.run(&common),
        Command::Score(args) => args.run(&common),
        Command::Plot(args) => args.run(&common),
        Command::Config(args) => args.run(&common),
        Command::Draw(args) => args.run(&common),
        Command::Device(args) => args.run(&common),
    })
}
