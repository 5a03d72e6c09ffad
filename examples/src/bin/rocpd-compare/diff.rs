//! `rocpd-compare diff`.

use std::path::PathBuf;

use assay_examples::{Common, Table, left, right, warn, words};
use core_tensor::{Error, Result};
use rocpd_compare::{
    Change, DiffOptions, DiffReport, DiffRow, GroupBy, Profile, Statistics, Verdict, diff,
};

use crate::{input, labels};

/// Show which kernels got slower between two runs, and fail if any did
///
/// A kernel is slower if its mean or its median rose by more than the largest of: --threshold times
/// the base value, --min-ns, and three standard errors of the difference.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  rocpd-compare diff base_results.db new_results.db
  rocpd-compare diff main/*.db --against branch/*.db --threshold 0.1 --total-threshold 0.02")]
pub(crate) struct Args {
    /// BASE NEW, or with --against all of the base run
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// The files or folders of the new run
    #[arg(long, num_args = 1.., value_name = "NEW")]
    against: Vec<PathBuf>,

    /// A change up to this fraction of the base value does not count
    #[arg(long, value_name = "F", default_value_t = DiffOptions::DEFAULT_THRESHOLD)]
    threshold: f64,

    /// A change up to this many nanoseconds does not count
    #[arg(long, value_name = "NS", default_value_t = DiffOptions::DEFAULT_MIN_NS)]
    min_ns: f64,

    /// With fewer calls on either side, a change is inconclusive
    #[arg(long, value_name = "N", default_value_t = DiffOptions::DEFAULT_MIN_CALLS)]
    min_calls: u64,

    /// Also fail if the total kernel time grew by more than this fraction
    #[arg(long, value_name = "F")]
    total_threshold: Option<f64>,

    /// What sets rows apart
    #[arg(long, default_value = "name")]
    by: By,

    /// Also list the kernels that stayed the same
    #[arg(long)]
    all: bool,

    /// Leave out dispatches that are invalid or have no kernel name
    #[arg(long)]
    skip_invalid: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum By {
    Name,
    Launch,
}

impl Args {
    pub(crate) fn run(self, common: &Common) -> Result<assay_examples::Verdict> {
        let group_by = match self.by {
            By::Name => GroupBy::Name,
            By::Launch => GroupBy::Launch,
        };
        let reading = input::read_options().timings_only(group_by == GroupBy::Name);
        let (base, new) = match (self.paths.as_slice(), self.against.as_slice()) {
            ([base, new], []) => Profile::open_pair([base], [new], &reading)?,
            (_, []) => {
                return Err(Error::invalid_argument(
                    "give BASE NEW, or BASE... --against NEW...",
                ));
            }
            (base, new) => Profile::open_pair(base, new, &reading)?,
        };
        let mut options = DiffOptions::new()
            .threshold(self.threshold)
            .min_ns(self.min_ns)
            .min_calls(self.min_calls)
            .group_by(group_by)
            .skip_invalid(self.skip_invalid);
        if let Some(fraction) = self.total_threshold {
            options = options.total_threshold(fraction);
        }
        let report = diff(&base, &new, &options)?;
        warn(base.warnings().iter().chain(new.warnings()));
        common.show(&report, || text(&report, self.all))?;
        Ok(report.passed().into())
    }
}

fn text(report: &DiffReport, show_all: bool) -> String {
    let table = table(report, show_all);
    let ending = format!("{}\n{}", totals(report), conclusion(report));
    if table.is_empty() {
        ending
    } else {
        format!("{table}\n\n{ending}")
    }
}

fn table(report: &DiffReport, show_all: bool) -> Table {
    let headings = [
        left("verdict"),
        right("calls"),
        left("by"),
        right("base"),
        right("new"),
        right("change"),
        right("limit"),
        right("sigma"),
        right("total"),
    ];
    let mut table = Table::new(
        headings
            .into_iter()
            .chain(labels::headings(report.group_by())),
    );
    // Names are shortened among all rows, so that a listed kernel differs from the unlisted too.
    let groups: Vec<_> = report.kernels().iter().map(DiffRow::group).collect();
    let labels = labels::cells(&groups, report.group_by());
    for (row, label) in report.kernels().iter().zip(labels) {
        if show_all || row.verdict() != Verdict::Same {
            let mut cells = vec![row.verdict().to_string(), calls(row)];
            cells.extend(evidence(row));
            cells.push(signed_time(row.growth_ns() as f64));
            table.row(cells.into_iter().chain(label));
        }
    }
    table
}

fn calls(row: &DiffRow) -> String {
    let [base, new] = [row.base_statistics(), row.new_statistics()]
        .map(|side| words::count(side.map_or(0, Statistics::calls)));
    if base == new {
        base
    } else {
        format!("{base} → {new}")
    }
}

/// The cells from `by` to `sigma`.
fn evidence(row: &DiffRow) -> [String; 6] {
    let Some((estimate, change)) = deciding_change(row) else {
        let [base, new] = [row.base_statistics(), row.new_statistics()]
            .map(|side| side.map_or("-".into(), |side| words::nanoseconds(side.mean_ns())));
        return ["mean".into(), base, new, "-".into(), "-".into(), "-".into()];
    };
    [
        estimate.to_owned(),
        words::nanoseconds(change.base_ns()),
        words::nanoseconds(change.new_ns()),
        ratio(change.difference_ns(), change.base_ns(), |x| {
            format!("{:+.1}%", 100.0 * x)
        }),
        ratio(change.limit_ns(), change.base_ns(), |x| {
            format!("±{:.1}%", 100.0 * x)
        }),
        ratio(change.difference_ns().abs(), change.error_ns(), |x| {
            format!("{x:.1}")
        }),
    ]
}

/// The mean or the median: one that rose past its limit, else the one that went furthest for it.
fn deciding_change(row: &DiffRow) -> Option<(&'static str, &Change)> {
    let weight = |change: &Change| {
        let reach = change.difference_ns().abs() / change.limit_ns();
        (change.difference_ns() > change.limit_ns(), reach)
    };
    let (mean, median) = (row.mean_change()?, row.median_change()?);
    Some(if weight(median) > weight(mean) {
        ("median", median)
    } else {
        ("mean", mean)
    })
}

fn ratio(part: f64, whole: f64, format: impl Fn(f64) -> String) -> String {
    if whole > 0.0 {
        format(part / whole)
    } else {
        "-".to_owned()
    }
}

fn signed_time(nanoseconds: f64) -> String {
    let sign = if nanoseconds > 0.0 { "+" } else { "" };
    format!("{sign}{}", words::nanoseconds(nanoseconds))
}

fn totals(report: &DiffReport) -> String {
    let (base, new) = (report.base_total_ns() as f64, report.new_total_ns() as f64);
    let count = |&verdict: &Verdict| format!("{} {verdict}", report.count(verdict));
    let counts: Vec<_> = Verdict::ALL.iter().map(count).collect();
    format!(
        "total kernel time: {} → {} ({}){}\nkernels: {}",
        words::nanoseconds(base),
        words::nanoseconds(new),
        ratio(new - base, base, |x| format!("{:+.1}%", 100.0 * x)),
        match report.skipped() {
            0 => String::new(),
            count => format!(", skipped as invalid or nameless: {}", words::count(count)),
        },
        counts.join(", "),
    )
}

fn conclusion(report: &DiffReport) -> String {
    if report.passed() {
        return "PASSED".to_owned();
    }
    let reasons = [
        (report.count(Verdict::Slower) == 1, "a kernel got slower"),
        (report.count(Verdict::Slower) > 1, "kernels got slower"),
        (
            !report.has_common_kernel(),
            "the runs have no kernel in common",
        ),
        (
            report.exceeds_total_threshold(),
            "the total grew by more than --total-threshold",
        ),
    ];
    let reasons = reasons
        .iter()
        .filter_map(|&(holds, text)| holds.then_some(text));
    format!("FAILED: {}", reasons.collect::<Vec<_>>().join("; "))
}
