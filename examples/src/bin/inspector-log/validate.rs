//! The command `validate`.

use assay_examples::{Common, Verdict, note, progress_bar, words};
use core_tensor::Result;
use inspector_log::{Shard, ValidateOptions, ValidateReport, validate};

use crate::input::Paths;
use crate::text::paragraphs;

/// Check every line
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  inspector-log validate logs/ --live")]
pub(crate) struct Args {
    #[command(flatten)]
    paths: Paths,

    /// Require the event traces of verbose mode in every record
    #[arg(long)]
    require_trace: bool,

    /// Forgive truncation, as in the logs of a running or killed job
    #[arg(long)]
    live: bool,

    /// Also fail on bandwidth mismatches and dropped records
    #[arg(long)]
    strict: bool,

    /// Check only file i of the sorted list where i mod N is K
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
}

impl Args {
    pub(crate) fn run(self, common: &Common) -> Result<Verdict> {
        let options = ValidateOptions::new()
            .require_trace(self.require_trace)
            .live(self.live)
            .strict(self.strict)
            .shard(self.shard.unwrap_or_default())
            .monitor(progress_bar("validating"));
        let report = validate(&self.paths.logs()?, &options)?;
        warn(&report);
        common.show(&report, || describe(&report))?;
        report.require_readable()?;
        Ok(report.passed().into())
    }
}

fn warn(report: &ValidateReport) {
    let warnings = [
        ("truncated files", report.truncated_files()),
        ("records dropped by the plugin", report.dropped_records()),
        (
            "bandwidths that do not follow from size and time",
            report.bandwidth_mismatches(),
        ),
    ];
    for (what, count) in warnings.into_iter().filter(|&(_, count)| count > 0) {
        note(format_args!("warning: {what}: {}", words::count(count)));
    }
}

fn describe(report: &ValidateReport) -> String {
    let mut errors: Vec<_> = report.errors().iter().map(ToString::to_string).collect();
    let unlisted = report.error_count() - errors.len() as u64;
    errors.extend(words::and_more(unlisted));
    paragraphs([errors.join("\n"), report.to_string()])
}
