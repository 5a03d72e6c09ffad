//! `dualrate-data list`

use assay_examples::{Common, Verdict};
use core_tensor::{Result, escape_controls};
use serde_json::json;

use crate::dataset_args::DatasetArgs;

/// Print the names of the chosen scenes, for --include or --exclude
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Example:\n  dualrate-data list cache/val --type pong,bowling > held-out.txt"
)]
pub(crate) struct Args {
    #[command(flatten)]
    dataset: DatasetArgs,
}

impl Args {
    pub(crate) fn run(self, common: &Common) -> Result<Verdict> {
        let dataset = self.dataset.open(None)?;
        let names: Vec<_> = dataset.names().collect();
        common.show(&json!({ "scenes": names.len(), "files": names }), || {
            let lines: Vec<_> = names.iter().map(|name| escape_controls(name)).collect();
            lines.join("\n")
        })?;
        Ok(Verdict::Passed)
    }
}
