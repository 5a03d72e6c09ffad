//! `dualrate-data batch`

use std::path::PathBuf;

use assay_examples::{Common, Table, Verdict, print, print_json};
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

pub(crate) fn run(args: &Args, common: &Common) -> Result<Verdict> {
    args.loader.protect_from(&args.out)?;
    let loader = args.loader.open()?;
    let batch = loader.batch(args.loader.epoch, &indices(args, &loader)?);
    let batch = batch.map_err(with_advice)?;
    batch.save(&args.out)?;

    let (samples, empty) = (batch.samples(), batch.empty_contexts());
    if common.json {
        print_json(&json!({ "samples": samples, "empty_contexts": empty }))?;
    } else {
        let (samples, tensors) = (sample_table(&batch), tensor_table(&batch));
        let out = args.out.display();
        print(format_args!("{samples}\n\n{tensors}\n\nWrote {out}"))?;
    }
    warn_of_empty_contexts(empty as u64, samples.len() as u64);
    Ok(Verdict::Passed)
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
    let headings = "file index> t> delta> ctx_end> frames> tokens> objects>";
    let mut table = Table::new(headings.split(' '));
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
    let mut table = Table::new(["tensor", "dtype", "shape"]);
    for (name, tensor) in batch.tensors() {
        let (dtype, shape) = (tensor.dtype().to_string(), tensor.shape().to_string());
        table.row([name, &dtype, &shape]);
    }
    table
}
