//! Checks, packs, samples, scores and plots PDE training fields.

mod fields;
mod sample;
mod settings;
mod split;

use std::path::Path;
use std::process::ExitCode;

use assay_examples::{Common, Verdict, human, print_json};
use clap::{Parser, Subcommand};
use core_tensor::{Error, ErrorKind, Result};
use serde_json::json;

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
    Check(split::Check),
    Prepare(split::Prepare),
    #[command(subcommand)]
    Queries(sample::Queries),
    Features(sample::Features),
    Score(fields::Score),
    Plot(fields::Plot),
    Config(settings::Config),
    Draw(settings::Draw),
    Device(settings::Device),
}

fn main() -> ExitCode {
    let Arguments { command, common } = Arguments::parse();
    assay_examples::run(&common, || {
        let outcome = run(command, common.json);
        // Data that stops the work has failed a check, and a script still gets its document.
        if let Err(error) = &outcome
            && common.json
            && error.kind() == ErrorKind::FailedCheck
        {
            print_json(&json!({"passed": false, "error": error.to_string()}))?;
        }
        outcome
    })
}

fn run(command: Command, json: bool) -> Result<Verdict> {
    match command {
        Command::Check(command) => command.run(json),
        Command::Prepare(command) => command.run(json),
        Command::Queries(command) => command.run(json),
        Command::Features(command) => command.run(json),
        Command::Score(command) => command.run(json),
        Command::Plot(command) => command.run(json),
        Command::Config(command) => command.run(json),
        Command::Draw(command) => command.run(json),
        Command::Device(command) => command.run(json),
    }
}

/// Prints the result of a command that has no verdict of its own.
fn announce(
    json: bool,
    document: &serde_json::Value,
    text: std::fmt::Arguments<'_>,
) -> Result<Verdict> {
    if json {
        print_json(document)?
    } else {
        assay_examples::print(text)?
    }
    Ok(Verdict::Passed)
}

/// Inputs are never changed.
fn refuse_to_replace(input: &Path, out: &Path) -> Result<()> {
    match (input.canonicalize(), out.canonicalize()) {
        (Ok(input), Ok(same)) if input == same && input.is_file() => {
            Err(Error::invalid_argument("the output would replace an input").with_path(out))
        }
        _ => Ok(()),
    }
}

/// For the nouns whose plural ends in `s`.
fn counted(count: usize, noun: &str) -> String {
    human::counted(count as u64, noun, &format!("{noun}s"))
}
