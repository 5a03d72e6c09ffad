//! `config`.

use std::io::Write;
use std::path::PathBuf;

use assay_examples::{Common, Verdict, note, stdout};
use core_tensor::Result;
use core_tensor::support::{refuse_to_overwrite, standard_output_is_taken};
use field_data::{Config, save_json, write_json};

/// Print a YAML configuration as JSON, with the types that PyYAML gives it
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  field-data config train.yaml --out runs/1/config.json")]
pub(crate) struct Args {
    /// The YAML file
    file: PathBuf,
    /// Write the JSON to this file instead
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

impl Args {
    pub(crate) fn run(self, common: &Common) -> Result<Verdict> {
        let config = Config::open(&self.file)?;
        for warning in config.warnings() {
            note(format_args!("warning: {}: {warning}", self.file.display()));
        }
        if let Some(out) = &self.out {
            refuse_to_overwrite(out, [&self.file])?;
            save_json(out, &config)?;
        }
        if (common.json || self.out.is_none()) && !standard_output_is_taken() {
            let mut out = stdout();
            write_json(&mut out, &config)?;
            out.flush()?;
        }
        Ok(Verdict::Passed)
    }
}
