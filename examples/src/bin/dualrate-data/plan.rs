//! `dualrate-data plan`

use assay_examples::{Common, Verdict, words};
use core_tensor::Result;
use serde_json::json;

use crate::loader_args::EpochArgs;

/// Count one rank's batches of an epoch, without building any
#[derive(Debug, clap::Args)]
#[command(
    mut_arg("batch_size", |arg| arg.required(true)),
    after_help = "\
Example:
  dualrate-data plan cache/train --tokenizer tokenizer.json --stats stats.json \\
      --pad-id 0 --batch-size 8 --world-size 4"
)]
pub(crate) struct Args {
    #[command(flatten)]
    epoch: EpochArgs,
}

impl Args {
    pub(crate) fn run(self, common: &Common) -> Result<Verdict> {
        let (loader, epoch) = self.epoch.open()?;
        let (scenes, batches) = (loader.dataset().len(), epoch.batch_count());
        let start = epoch.resume_point();
        let document = json!({ "scenes": scenes, "batch_count": batches, "resume_point": start });
        common.show(&document, || {
            format!(
                "Epoch {} of {} has {} for this rank, with {} to go",
                start.epoch(),
                words::counted(scenes, "scene"),
                words::counted(batches, "batch"),
                words::count(batches - start.next_batch())
            )
        })?;
        Ok(Verdict::Passed)
    }
}
