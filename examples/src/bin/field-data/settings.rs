//! `config`, `draw` and `device`.

use std::io::Write;
use std::iter::repeat_with;
use std::path::PathBuf;

use assay_examples::{Table, Verdict, note, print, print_json, stdout};
use clap::Args;
use core_tensor::Result;
use field_data::{RandomStreams, accelerator_hint, save_json, select_device, write_json};
use serde::Serialize;
use serde_json::json;

use crate::{announce, refuse_to_replace};

/// Print a YAML configuration as JSON, with the types that PyYAML gives it
#[derive(Args)]
#[command(after_help = "\
Example:
  field-data config train.yaml --out runs/1/config.json")]
pub(crate) struct Config {
    /// The YAML file
    file: PathBuf,
    /// Write the JSON to this file instead
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

/// Show what Python, NumPy and PyTorch draw after seed_everything
#[derive(Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "\
Example:
  field-data draw --seed 42 --count 5"
)]
pub(crate) struct Draw {
    /// The seed, from -2^63 to 2^64 - 1
    #[arg(long, value_name = "S")]
    seed: i128,
    /// The number of uniform draws, and the length of the permutation drawn after them
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=10_000_000))]
    count: u32,
}

/// Print the device to train on, judged by the machine's driver files
#[derive(Args)]
#[command(after_help = "\
Example:
  field-data device --require-accelerator")]
pub(crate) struct Device {
    /// Fail instead of choosing the CPU
    #[arg(long)]
    require_accelerator: bool,
}

impl Config {
    pub(crate) fn run(self, json: bool) -> Result<Verdict> {
        let config = field_data::Config::open(&self.file)?;
        for warning in config.warnings() {
            note(format_args!("warning: {}: {warning}", self.file.display()));
        }
        if let Some(out) = &self.out {
            refuse_to_replace(&self.file, out)?;
            save_json(out, &config)?;
        }
        if json || self.out.is_none() {
            let mut out = stdout();
            write_json(&mut out, &config)?;
            out.flush()?;
        }
        Ok(Verdict::Passed)
    }
}

#[derive(Serialize)]
struct AllDraws {
    python: Draws,
    numpy: Draws,
    torch: Draws,
}

#[derive(Serialize)]
struct Draws {
    uniform: Vec<f64>,
    permutation: Vec<usize>,
}

impl Draw {
    pub(crate) fn run(self, json: bool) -> Result<Verdict> {
        let draws = AllDraws::new(&mut RandomStreams::new(self.seed)?, self.count as usize);
        if json {
            print_json(&draws)?
        } else {
            print(draws.table())?
        }
        Ok(Verdict::Passed)
    }
}

impl AllDraws {
    fn new(streams: &mut RandomStreams, count: usize) -> Self {
        let mut python = Draws {
            uniform: repeat_with(|| streams.python().random())
                .take(count)
                .collect(),
            permutation: (0..count).collect(),
        };
        streams.python().shuffle(&mut python.permutation);
        let numpy = Draws {
            uniform: repeat_with(|| streams.numpy().random_sample())
                .take(count)
                .collect(),
            permutation: streams.numpy().permutation(count),
        };
        let torch = Draws {
            uniform: repeat_with(|| streams.torch().rand().into())
                .take(count)
                .collect(),
            permutation: streams.torch().randperm(count),
        };
        Self {
            python,
            numpy,
            torch,
        }
    }

    fn table(&self) -> Table {
        let mut table = Table::new([
            "python uniform",
            "permutation>",
            "numpy uniform",
            "permutation>",
            "torch uniform",
            "permutation>",
        ]);
        for row in 0..self.python.uniform.len() {
            let cells = |draws: &Draws| {
                [
                    draws.uniform[row].to_string(),
                    draws.permutation[row].to_string(),
                ]
            };
            table.row(
                [&self.python, &self.numpy, &self.torch]
                    .into_iter()
                    .flat_map(cells),
            );
        }
        table
    }
}

impl Device {
    pub(crate) fn run(self, json: bool) -> Result<Verdict> {
        let device = select_device(accelerator_hint(), self.require_accelerator)?;
        announce(
            json,
            &json!({"passed": true, "device": device.to_string()}),
            format_args!("{device}"),
        )
    }
}
