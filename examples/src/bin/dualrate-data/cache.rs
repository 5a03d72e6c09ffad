//! `dualrate-data cache`

use std::path::PathBuf;

use assay_examples::{Common, Verdict, note, progress_bar, warn, words};
use core_tensor::Result;
use dualrate_data::{CacheOptions, Precision, Shard, build_cache};

/// Turn the simulator's scene files into a cache of .npz files
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Example:\n  dualrate-data cache packed/train --out cache/train --keep-going"
)]
pub(crate) struct Args {
    /// Scene files, tar archives of them, or folders to search for .jsonl, .jsonl.gz and .tar.gz
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Folder that receives STEM.npz for each scene
    #[arg(long, value_name = "DIR")]
    out: PathBuf,

    /// Float type of the states
    #[arg(long, value_enum, default_value_t = Dtype::F64)]
    dtype: Dtype,

    /// Do only part K of N, counting from 0, as one job of an array
    #[arg(long, value_name = "K/N", default_value_t)]
    shard: Shard,

    /// Convert the other scenes when one fails, and name every failure
    #[arg(long)]
    keep_going: bool,

    /// Pass over the scenes whose cache file exists
    #[arg(long)]
    skip_existing: bool,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Dtype {
    F64,
    F32,
}

impl Args {
    pub(crate) fn run(self, common: &Common) -> Result<Verdict> {
        let (precision, likely_cause) = match self.dtype {
            Dtype::F64 => (Precision::F64, "their descriptions differ"),
            Dtype::F32 => (Precision::F32, "--dtype f64 keeps every digit"),
        };
        let options = CacheOptions::new()
            .precision(precision)
            .shard(self.shard)
            .keep_going(self.keep_going)
            .skip_existing(self.skip_existing)
            .monitor(progress_bar("caching"));
        let report = build_cache(&self.paths, &self.out, &options)?;

        common.show(&report, || format!("{report} in {}", self.out.display()))?;
        warn(report.warnings());
        if report.text_mismatches() > 0 {
            warn([format!(
                "the text of {} of {} is not the simulator's own; {likely_cause}",
                words::count(report.text_mismatches()),
                words::counted(report.frames(), "frame")
            )]);
        }
        for failure in report.failures() {
            note(format_args!("error: {failure}"));
        }
        report.require_readable()?;
        Ok(report.passed().into())
    }
}
