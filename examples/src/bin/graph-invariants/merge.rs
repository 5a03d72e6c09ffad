//! `graph-invariants merge`.

use std::path::PathBuf;

use assay_examples::{Common, Verdict, print_json};
use core_tensor::Result;
use graph_invariants::{ValidateReport, merge};

use crate::summary::conclude;

const MERGE_EXAMPLE: &str = "\
Example:
  graph-invariants validate --compact poses --all --shard 0/2 --report 0.json
  graph-invariants validate --compact poses --all --shard 1/2 --report 1.json
  graph-invariants merge 0.json 1.json";

/// Join the reports of `validate --all --shard K/N` into that of a single run
#[derive(clap::Args)]
#[command(after_help = MERGE_EXAMPLE)]
pub(crate) struct Args {
    /// The report of each shard, in any order
    #[arg(required = true, value_name = "REPORT")]
    reports: Vec<PathBuf>,
}

impl Args {
    pub(crate) fn run(self, _: &Common) -> Result<Verdict> {
        let reports = self.reports.iter().map(ValidateReport::open);
        let report = merge(reports.collect::<Result<Vec<_>, _>>()?)?;
        print_json(&report)?;
        conclude(&report)
    }
}
