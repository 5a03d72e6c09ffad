//! `draw`.

use std::fmt::{self, Display};
use std::iter::repeat_with;

use assay_examples::{Common, Verdict};
use core_tensor::Result;
use field_data::RandomStreams;
use serde::Serialize;

/// Show what Python, NumPy and PyTorch draw after seed_everything
#[derive(clap::Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "\
Example:
  field-data draw --seed 42 --count 5"
)]
pub(crate) struct Args {
    /// The seed, from -2^63 to 2^64 - 1
    #[arg(long, value_name = "S")]
    seed: i128,
    /// The number of uniform draws, and the length of the permutation drawn after them
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=10_000_000))]
    count: u32,
}

impl Args {
    pub(crate) fn run(self, common: &Common) -> Result<Verdict> {
        let draws = AllDraws::new(&mut RandomStreams::new(self.seed)?, self.count as usize);
        common.show(&draws, || &draws)?;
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
}

/// The columns have fixed widths, so that millions of rows need not be kept as text.
impl Display for AllDraws {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let streams = [&self.python, &self.numpy, &self.torch];
        let headings = ["python uniform", "numpy uniform", "torch uniform"];
        let headings = headings.map(|heading| columns(heading, "permutation"));
        f.write_str(&headings.join("  "))?;
        for row in 0..self.python.uniform.len() {
            let cells = streams.map(|draws| columns(draws.uniform[row], draws.permutation[row]));
            write!(f, "\n{}", cells.join("  "))?;
        }
        Ok(())
    }
}

fn columns(uniform: impl Display, permutation: impl Display) -> String {
    format!("{uniform:<22}  {permutation:>11}")
}
