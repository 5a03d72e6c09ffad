//! The command `compare`.

use std::path::{Path, PathBuf};

use assay_examples::human::{counted, verdict};
use assay_examples::{Table, Verdict};
use core_tensor::{Error, Result};
use inspector_log::{CompareOptions, CompareReport, Job, Logs, compare};

use crate::input::{Filters, Set};
use crate::text::{list, microseconds, show, size};

/// Find the operations that got slower between two runs
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  inspector-log compare last-week/ today/ --threshold 0.05")]
pub(crate) struct Args {
    /// The log or folder of the earlier run
    base: PathBuf,

    /// The log or folder of the run to judge
    new: PathBuf,

    /// One median time must exceed the other by more than this fraction [default: 0.1]
    #[arg(long, value_name = "FRACTION")]
    threshold: Option<f64>,

    /// The medians must differ by at least this much [default: 5]
    #[arg(long, value_name = "MICROSECONDS")]
    min_difference: Option<f64>,

    /// Records that a group needs in each run [default: 20]
    #[arg(long, value_name = "N")]
    min_records: Option<u64>,

    #[command(flatten)]
    filters: Filters,
}

impl Args {
    pub(crate) fn run(self, json: bool) -> Result<Verdict> {
        let options = CompareOptions::new()
            .set(self.threshold, CompareOptions::threshold)
            .set(self.min_difference, CompareOptions::min_difference_us)
            .set(self.min_records, CompareOptions::min_records);
        let report = compare(&self.job(&self.base)?, &self.job(&self.new)?, &options)?;
        show(&report, json, describe)?;
        Ok(report.passed().into())
    }

    fn job(&self, path: &Path) -> Result<Job> {
        let job = self.filters.job(&Logs::open(path)?)?;
        if job.records() == 0 {
            return Err(Error::not_found("no records, so nothing in common").with_path(path));
        }
        Ok(job)
    }
}

fn describe(report: &CompareReport) -> Vec<String> {
    let mut table = Table::new([
        "change",
        "op",
        "size>",
        "n_ranks>",
        "nnodes>",
        "base p50>",
        "new p50>",
        "ratio>",
        "without waiting>",
    ]);
    let lists = [
        ("slower", report.regressions()),
        ("faster", report.improvements()),
        ("none", report.unchanged()),
    ];
    for (label, changes) in lists {
        for change in changes {
            table.row([
                label.to_owned(),
                change.op().to_owned(),
                size(change.size()),
                change.n_ranks().to_string(),
                change.nnodes().to_string(),
                microseconds(change.base_us()),
                microseconds(change.new_us()),
                format!("{:.2}", change.ratio()),
                change
                    .transfer_ratio()
                    .map_or("-".to_owned(), |ratio| format!("{ratio:.2}")),
            ]);
        }
    }
    let total = format!(
        "{}: {}, {}",
        verdict(report.passed()),
        counted(
            report.regressions().len() as u64,
            "regression",
            "regressions"
        ),
        counted(
            report.improvements().len() as u64,
            "improvement",
            "improvements"
        ),
    );
    vec![
        table.to_string(),
        list("Not compared", report.unmatched()),
        total,
    ]
}
