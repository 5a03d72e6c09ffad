//! `graph-invariants export`.

use std::path::PathBuf;

use assay_examples::{Common, Table, Verdict, left};
use core_tensor::{Error, Result};
use graph_invariants::{Dataset, Graph, Tensor};
use serde_json::json;

/// Write one graph's tensors as a safetensors file
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  graph-invariants export poses --index 17 --out pose.safetensors"
)]
pub(crate) struct Args {
    /// The dataset to read
    dataset: PathBuf,
    /// The graph, counted from 0; -1 is the last
    #[arg(long, value_name = "I", allow_negative_numbers = true)]
    index: isize,
    /// The file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

impl Args {
    pub(crate) fn run(self, common: &Common) -> Result<Verdict> {
        let dataset = Dataset::open(&self.dataset)?;
        dataset.check_output(&self.out)?;
        let index = usize::try_from(self.index)
            .ok()
            .or(dataset.len().checked_add_signed(self.index))
            .ok_or_else(|| {
                let cause = format!(
                    "index {} is out of range for {} graphs",
                    self.index,
                    dataset.len()
                );
                Error::invalid_argument(cause).with_path(&self.dataset)
            })?;

        let graph = dataset.get(index)?;
        graph.export(&self.out)?;
        let document = json!({"index": index, "tensors": descriptions(&graph)});
        common.show(&document, || table(&graph))?;
        Ok(Verdict::Passed)
    }
}

fn exported(graph: &Graph) -> impl Iterator<Item = (String, &Tensor)> {
    graph
        .all_tensors()
        .filter(|(_, tensor)| !tensor.dtype().is_text())
}

fn descriptions(graph: &Graph) -> serde_json::Value {
    let tensors = exported(graph);
    tensors
        .map(|(name, tensor)| {
            (
                name,
                json!({"dtype": tensor.dtype(), "shape": tensor.shape()[..]}),
            )
        })
        .collect()
}

fn table(graph: &Graph) -> Table {
    let mut table = Table::new(["tensor", "dtype", "shape"].map(left));
    for (name, tensor) in exported(graph) {
        table.row([name, tensor.dtype().to_string(), tensor.shape().to_string()]);
    }
    table
}
