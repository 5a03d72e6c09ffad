//! `dualrate-data epoch`

use std::io::{self, IsTerminal};
use std::mem;
use std::path::PathBuf;

use assay_examples::{Common, Verdict, note, progress_bar, stdout, warn, words};
use core_tensor::{Error, Result};
use dualrate_data::{BatchFolder, BatchStream, Epoch, EpochReport, Loader, Unit};

use crate::loader_args::{EpochArgs, warn_of_empty_contexts, with_advice};

/// Build one rank's batches of an epoch, and checksum, save or stream them
#[derive(Debug, clap::Args)]
#[command(
    mut_arg("batch_size", |arg| arg.required(true)),
    after_help = "\
Example:
  dualrate-data epoch cache/train --tokenizer tokenizer.json --stats stats.json \\
      --pad-id 0 --batch-size 8 --rank 1 --world-size 4 --out-dir batches"
)]
pub(crate) struct Args {
    #[command(flatten)]
    epoch: EpochArgs,

    /// Write each batch here as a safetensors file
    #[arg(long, value_name = "DIR")]
    out_dir: Option<PathBuf>,

    /// Write the batches to stdout as length-prefixed safetensors, and the summary to stderr
    #[arg(long)]
    stream: bool,

    /// Print no summary; warnings and errors still appear
    #[arg(long, conflicts_with = "json")]
    quiet: bool,
}

impl Args {
    pub(crate) fn run(self, common: &Common) -> Result<Verdict> {
        if self.stream && io::stdout().is_terminal() {
            let message = "--stream writes binary data; pipe it into a program or a file";
            return Err(Error::invalid_argument(message));
        }
        let (loader, epoch) = self.epoch.open()?;
        let report = deliver(&self, &loader, epoch)?;
        // Freeing a large vocabulary token by token takes as long as hundreds of samples.
        mem::forget(loader);

        if !self.quiet {
            summarise(&self, common, &report)?;
        }
        warn_of_empty_contexts(report.empty_contexts(), report.samples());
        Ok(Verdict::Passed)
    }
}

/// A stream takes standard output, so its summary goes to standard error.
fn summarise(args: &Args, common: &Common, report: &EpochReport) -> Result<()> {
    if !args.stream {
        return common.show(report, || describe(report));
    }
    if common.json {
        note(serde_json::to_string_pretty(report).map_err(io::Error::from)?);
    } else {
        note(describe(report));
    }
    Ok(())
}

fn deliver(args: &Args, loader: &Loader, epoch: Epoch) -> Result<EpochReport> {
    let open_folder = |path| BatchFolder::open(path, &epoch);
    let folder = args.out_dir.as_ref().map(open_folder).transpose()?;
    warn(folder.iter().flat_map(BatchFolder::warnings));

    let numbers = epoch.resume_point().next_batch()..epoch.batch_count();
    let tracker = progress_bar("batches").start(Unit::Items, Some(numbers.len() as u64));
    let mut stream = args.stream.then(|| BatchStream::new(stdout()));
    let mut report = EpochReport::new(loader);

    for (number, batch) in numbers.zip(epoch) {
        let batch = batch.map_err(with_advice)?;
        // A reader may stop the stream before the summary, so the first one is told at once.
        if args.stream && report.empty_contexts() == 0 && batch.empty_contexts() > 0 {
            warn([format!("batch {number} has a context with no frames")]);
        }
        report.add(&batch);
        if let Some(folder) = &folder {
            folder.write(&batch)?;
        }
        match &mut stream {
            Some(stream) => stream.write(&batch)?,
            // A bar would garble the output of the trainer that reads a stream.
            None => tracker.advance(1)?,
        }
    }
    stream.map(BatchStream::finish).transpose()?;
    Ok(report)
}

fn describe(report: &EpochReport) -> String {
    let fast_path = if report.fast_path() { "yes" } else { "no" };
    let rows = [
        ("batches", words::count(report.batches())),
        ("samples", words::count(report.samples())),
        ("tokens", words::count(report.tokens())),
        ("empty contexts", words::count(report.empty_contexts())),
        ("fast path", fast_path.to_owned()),
        ("CRC-32", format!("{:08x}", report.crc32())),
    ];
    let lines = rows.map(|(label, value)| format!("{label:<14} {value:>14}"));
    lines.join("\n")
}
