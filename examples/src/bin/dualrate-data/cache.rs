//! `dualrate-data cache`

use std::path::PathBuf;

use assay_examples::{Common, Verdict, human, note, print, print_json, progress_bar};
use core_tensor::Result;
use dualrate_data::{CacheOptions, Precision, Shard, build_cache};

/// Turn the simulator's scene files into a cache of .npz files
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  dualrate-data cache scenes/train --out cache/train")]
pub(crate) struct Args {
    /// Scene files, or folders to search at any depth for .jsonl and .jsonl.gz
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
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Dtype {
    F64,
    F32,
}

pub(crate) fn run(args: &Args, common: &Common) -> Result<Verdict> {
    let (precision, likely_cause) = match args.dtype {
        Dtype::F64 => (Precision::F64, "their descriptions differ"),
        Dtype::F32 => (Precision::F32, "--dtype f64 keeps every digit"),
    };
    let options = CacheOptions::new()
        .precision(precision)
        .shard(args.shard)
        .monitor(progress_bar("caching"));
    let report = build_cache(&args.paths, &args.out, &options)?;

    let (scenes, frames) = (human::count(report.scenes()), human::count(report.frames()));
    if common.json {
        print_json(&report)?;
    } else {
        let out = args.out.display();
        print(format_args!(
            "Cached {scenes} scenes with {frames} frames in {out}"
        ))?;
    }
    if report.text_mismatches() > 0 {
        note(format_args!(
            "warning: the text of {} of {frames} frames is not the simulator's own; {likely_cause}",
            human::count(report.text_mismatches())
        ));
    }
    Ok(Verdict::Passed)
}
