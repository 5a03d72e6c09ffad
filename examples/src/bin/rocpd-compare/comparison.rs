//! The arguments and the table that `diff` and `gate` share.

use std::path::PathBuf;

use assay_examples::{Common, Table, left, right, words};
use core_tensor::{Error, Result};
use rocpd_compare::{DiffOptions, DiffReport, DiffRow, GroupBy, Verdict};

use crate::labels;

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub(crate) struct Comparison {
    /// BASE NEW, or with --against all of the base
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// The files or folders of the new run
    #[arg(long, num_args = 1.., value_name = "NEW")]
    against: Vec<PathBuf>,

    /// A kernel's change up to this fraction of the base value does not count: 0.1 or 10%
    #[arg(long, value_name = "F", value_parser = fraction, default_value_t = DiffOptions::DEFAULT_THRESHOLD)]
    pub(crate) threshold: f64,

    /// With fewer calls on either side, a change is inconclusive
    #[arg(long, value_name = "N", default_value_t = DiffOptions::DEFAULT_MIN_CALLS)]
    pub(crate) min_calls: u64,

    /// What sets rows apart
    #[arg(long, default_value = "name")]
    by: By,

    /// List every kernel, also those that stayed the same
    #[arg(long)]
    all: bool,

    /// Print a comment for a pull request
    #[arg(long)]
    pub(crate) markdown: bool,

    /// Leave out dispatches that are invalid or have no kernel name
    #[arg(long)]
    pub(crate) skip_invalid: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum By {
    Name,
    Launch,
}

/// Parses `0.1` or `10%`.
pub(crate) fn fraction(text: &str) -> Result<f64, std::num::ParseFloatError> {
    match text.strip_suffix('%') {
        Some(percent) => Ok(percent.trim().parse::<f64>()? / 100.0),
        None => text.parse(),
    }
}

impl Comparison {
    /// The paths of the base and of the new side, if the arguments make sense.
    pub(crate) fn sides(&self, common: &Common) -> Result<[&[PathBuf]; 2]> {
        if common.json && self.markdown {
            return Err(Error::invalid_argument(
                "choose one of --markdown and --json",
            ));
        }
        match (self.paths.len(), self.against.len()) {
            (2, 0) => Ok(self.paths.split_at(1).into()),
            (_, 0) => Err(Error::invalid_argument(
                "give BASE NEW, or BASE... --against NEW...",
            )),
            _ => Ok([&self.paths, &self.against]),
        }
    }

    pub(crate) fn group_by(&self) -> GroupBy {
        match self.by {
            By::Name => GroupBy::Name,
            By::Launch => GroupBy::Launch,
        }
    }

    /// The table of the rows that are to be listed, and what changed in those that got slower.
    pub(crate) fn paragraphs(
        &self,
        rows: &[DiffRow],
        verdict: fn(&DiffRow) -> String,
    ) -> Vec<String> {
        let mut table = self.table();
        let mut resources = Vec::new();
        // Names are shortened among all rows, so that a listed one differs from the unlisted too.
        let groups: Vec<_> = rows.iter().map(DiffRow::group).collect();
        for (row, label) in rows.iter().zip(labels::cells(&groups, self.group_by())) {
            if !self.all && !row.is_notable() {
                continue;
            }
            let may_be_slower = matches!(row.verdict(), Verdict::Slower | Verdict::Inconclusive);
            if may_be_slower && !row.resource_changes().is_empty() {
                let changes = words::listed(row.resource_changes(), row.resource_changes().len());
                resources.push(format!(
                    "{changes}: {}",
                    core_tensor::escape_controls(&label.join(" "))
                ));
            }
            table.row([verdict(row)].into_iter().chain(figures(row)).chain(label));
        }
        let table = (!table.is_empty()).then(|| table.to_string());
        table
            .into_iter()
            .chain((!resources.is_empty()).then(|| resources.join("\n")))
            .collect()
    }

    /// A table of all these rows.
    pub(crate) fn whole_table(&self, rows: &[DiffRow]) -> Table {
        let mut table = self.table();
        let groups: Vec<_> = rows.iter().map(DiffRow::group).collect();
        for (row, label) in rows.iter().zip(labels::cells(&groups, self.group_by())) {
            table.row(
                [row.verdict().to_string()]
                    .into_iter()
                    .chain(figures(row))
                    .chain(label),
            );
        }
        table
    }

    fn table(&self) -> Table {
        let figures = ["base", "new", "change", "limit", "sigma", "total"].map(right);
        let columns = [left("verdict"), right("calls"), left("by")]
            .into_iter()
            .chain(figures);
        Table::new(columns.chain(labels::headings(self.group_by())))
    }
}

/// The cells from `calls` to `total`.
fn figures(row: &DiffRow) -> Vec<String> {
    [row.calls_label()]
        .into_iter()
        .chain(evidence(row))
        .chain([row.growth_label()])
        .collect()
}

/// The cells from `by` to `sigma`.
fn evidence(row: &DiffRow) -> [String; 6] {
    let Some((statistic, change)) = row.deciding_change() else {
        let [base, new] = [row.base_statistics(), row.new_statistics()]
            .map(|side| side.map_or("-".into(), |side| words::nanoseconds(side.mean_ns())));
        return ["mean".into(), base, new, "-".into(), "-".into(), "-".into()];
    };
    [
        statistic.to_owned(),
        words::nanoseconds(change.base_ns()),
        words::nanoseconds(change.new_ns()),
        ratio(change.difference_ns(), change.base_ns(), signed_percent),
        ratio(change.limit_ns(), change.base_ns(), |x| {
            format!("±{}", words::percent(x))
        }),
        ratio(change.difference_ns().abs(), change.error_ns(), |x| {
            format!("{x:.1}")
        }),
    ]
}

fn ratio(part: f64, whole: f64, format: impl Fn(f64) -> String) -> String {
    if whole > 0.0 {
        format(part / whole)
    } else {
        "-".to_owned()
    }
}

fn signed_percent(share: f64) -> String {
    format!("{:+.1}%", 100.0 * share)
}

/// The total time, and the number of rows with each verdict.
pub(crate) fn totals(report: &DiffReport) -> String {
    let (base, new) = (report.base_total_ns() as f64, report.new_total_ns() as f64);
    let count = |&verdict: &Verdict| format!("{} {verdict}", report.count(verdict));
    let counts: Vec<_> = Verdict::ALL.iter().map(count).collect();
    let skipped = match report.skipped() {
        0 => String::new(),
        count => format!(", skipped as invalid or nameless: {}", words::count(count)),
    };
    format!(
        "total kernel time: {} → {} ({}){skipped}\nkernels: {}",
        words::nanoseconds(base),
        words::nanoseconds(new),
        ratio(new - base, base, signed_percent),
        counts.join(", "),
    )
}
