//! `dualrate-data batch`

use std::path::PathBuf;

use assay_examples::{Common, Table, Verdict, left, right};
use core_tensor::{Error, Result};
use dualrate_data::{Batch, Loader};
use serde_json::json;

use crate::loader_args::{LoaderArgs, PlanArgs, warn_of_empty_contexts, with_advice};

/// Write one batch as a safetensors file
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Example:
  dualrate-data batch cache/train --tokenizer tokenizer.json --stats stats.json \\
      --pad-id 0 --indices 4,0,6 --out batch.safetensors")]
pub(crate) struct Args {
    #[command(flatten)]
    loader: LoaderArgs,

    /// The scenes of the batch, by index
    #[arg(
        long,
        value_name = "I,J,...",
        value_delimiter = ',',
        required_unless_present = "batch",
        conflicts_with_all = ["batch", "plan"]
    )]
    indices: Vec<usize>,

    /// Take the rank's batch K of the epoch instead, counting from 0
    #[arg(long, value_name = "K", requires = "batch_size")]
    batch: Option<usize>,

    #[command(flatten)]
    plan: PlanArgs,

    /// The file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

impl Args {
    pub(crate) fn run(self, common: &Common) -> Result<Verdict> {
        let loader = self.loader.open(Some(&self.out))?;
        let batch = loader.batch(self.loader.epoch, &indices(&self, &loader)?);
        let batch = batch.map_err(with_advice)?;
        batch.save(&self.out)?;

        let (samples, empty) = (batch.samples(), batch.empty_contexts());
        let document = json!({ "samples": samples, "empty_contexts": empty });
        common.show(&document, || {
            let (samples, tensors) = (sample_table(&batch), tensor_table(&batch));
            format!("{samples}\n\n{tensors}\n\nWrote {}", self.out.display())
        })?;
        warn_of_empty_contexts(empty as u64, samples.len() as u64);
        Ok(Verdict::Passed)
    }
}

fn indices(args: &Args, loader: &Loader) -> Result<Vec<usize>> {
    let Some(number) = args.batch else {
        return Ok(args.indices.clone());
    };
    let plan = loader.plan(&args.plan.options(args.loader.epoch))?;
    plan.get(number).cloned().ok_or_else(|| {
        Error::invalid_argument(format_args!(
            "batch {number} is out of range: this rank has {} batches, counted from 0",
            plan.len()
        ))
    })
}

fn sample_table(batch: &Batch) -> Table {
    let numbers = [
        "index", "t", "delta", "ctx_end", "frames", "tokens", "objects",
    ];
    let mut table = Table::new([left("file")].into_iter().chain(numbers.map(right)));
    for sample in batch.samples() {
        let numbers = [
            sample.index(),
            sample.t(),
            sample.delta(),
            sample.ctx_end(),
            sample.frames(),
            sample.tokens(),
            sample.objects(),
        ];
        let cells = numbers.map(|number| number.to_string());
        table.row([sample.file().to_owned()].into_iter().chain(cells));
    }
    table
}

fn tensor_table(batch: &Batch) -> Table {
    let mut table = Table::new(["tensor", "dtype", "shape"].map(left));
    for (name, tensor) in batch.tensors() {
        let (dtype, shape) = (tensor.dtype().to_string(), tensor.shape().to_string());
        table.row([name, &dtype, &shape]);
    }
    table
}
