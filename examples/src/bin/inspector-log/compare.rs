//! The command `compare`.

use std::path::{Path, PathBuf};

use assay_examples::words::{listed, microseconds, percent};
use assay_examples::{Common, Table, Verdict, left, right};
use core_tensor::{Error, Result, escape_controls};
use inspector_log::{CompareOptions, CompareReport, GroupChange, Job, compare};

use crate::input::{Filters, Set, find_logs};
use crate::text::{list, paragraphs};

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

    /// A change must amount to this share of the run, or a quarter of it if it is in the transfers
    /// [default: a fifth of --threshold]
    #[arg(long, value_name = "FRACTION")]
    min_share: Option<f64>,

    #[command(flatten)]
    filters: Filters,
}

impl Args {
    pub(crate) fn run(self, common: &Common) -> Result<Verdict> {
        let options = CompareOptions::new()
            .set(self.threshold, CompareOptions::threshold)
            .set(self.min_difference, CompareOptions::min_difference_us)
            .set(self.min_records, CompareOptions::min_records)
            .set(self.min_share, CompareOptions::min_share);
        let report = compare(&self.job(&self.base)?, &self.job(&self.new)?, &options)?;
        common.show(&report, || describe(&report))?;
        Ok(report.passed().into())
    }

    fn job(&self, path: &Path) -> Result<Job> {
        let job = self.filters.job(&find_logs(&[path])?)?;
        if job.records() == 0 {
            return Err(Error::not_found("no records, so nothing in common").with_path(path));
        }
        Ok(job)
    }
}

fn describe(report: &CompareReport) -> String {
    let mut table = Table::new([
        left("change"),
        left("op"),
        right("size"),
        right("n_ranks"),
        right("nnodes"),
        right("base p50"),
        right("new p50"),
        right("ratio"),
        right("without waiting"),
        right("slowest link"),
        right("of the run"),
    ]);
    let ratio = |ratio: Option<f64>| ratio.map_or("-".to_owned(), |ratio| format!("{ratio:.2}"));
    let lists = [
        ("slower", report.regressions()),
        ("faster", report.improvements()),
        ("none", report.unchanged()),
    ];
    for (label, changes) in lists {
        for change in weightiest_first(changes) {
            table.row([
                label.to_owned(),
                change.op().to_owned(),
                change.size_label(),
                change.n_ranks().to_string(),
                change.nnodes().to_string(),
                microseconds(change.base_us()),
                microseconds(change.new_us()),
                format!("{:.2}", change.ratio()),
                ratio(change.transfer_ratio()),
                ratio(change.slowest_ratio()),
                percent(change.run_share()),
            ]);
        }
    }
    paragraphs([
        table.to_string(),
        list(
            "Where the slower groups are slowest",
            weightiest_first(report.regressions())
                .into_iter()
                .filter_map(slowest_place),
        ),
        list("Not compared", report.unmatched()),
        report.to_string(),
    ])
}

fn weightiest_first(changes: &[GroupChange]) -> Vec<&GroupChange> {
    let mut sorted: Vec<_> = changes.iter().collect();
    sorted.sort_by(|a, b| b.run_share().abs().total_cmp(&a.run_share().abs()));
    sorted
}

fn slowest_place(change: &GroupChange) -> Option<String> {
    let (ratio, hosts) = (change.slowest_ratio()?, change.slowest_hosts());
    Some(format!(
        "{} of {}: {ratio:.2} times as long on {}",
        escape_controls(change.op()),
        change.size_label(),
        listed(hosts, hosts.len())
    ))
}
