//! `device`.

use assay_examples::{Common, Verdict};
use core_tensor::Result;
use field_data::{accelerator_hint, select_device};
use serde_json::json;

/// Print the device to train on, judged by the machine's driver files
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  field-data device --require-accelerator")]
pub(crate) struct Args {
    /// Fail instead of choosing the CPU
    #[arg(long)]
    require_accelerator: bool,
}

impl Args {
    pub(crate) fn run(self, common: &Common) -> Result<Verdict> {
        let device = select_device(accelerator_hint(), self.require_accelerator)?;
        let document = json!({"passed": true, "device": device.to_string()});
        common.show(&document, || device)?;
        Ok(Verdict::Passed)
    }
}
