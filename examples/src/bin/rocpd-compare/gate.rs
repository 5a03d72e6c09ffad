//! `rocpd-compare gate`.

use assay_examples::{Common, Verdict, print, warn, words};
use core_tensor::{Result, escape_controls};
use rocpd_compare::{DiffRow, GateOptions, GateReport, GroupBy, gate, shorten_names};

use crate::comparison::{Comparison, fraction, totals};
use crate::input::Filters;
use crate::labels::NAME_WIDTH;

const MAX_REASONS: usize = 10;

/// Decide whether a change may be merged
///
/// It fails if a kernel got slower and that adds enough time to matter, if the total or the slowest
/// rank grew, or if work or processes are missing. Collectives are listed apart and not judged.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  rocpd-compare gate main/ branch/
  rocpd-compare gate main/ branch/ --skip-first 3 --markdown > comment.md
  rocpd-compare gate main/run* --against branch/run* --repeats")]
pub(crate) struct Args {
    #[command(flatten)]
    comparison: Comparison,

    /// Each PATH is one repeat of its run [default: processes that do not overlap in time are]
    #[arg(long)]
    repeats: bool,

    /// The total kernel time may grow by this fraction [default: twice --threshold]
    #[arg(long, value_name = "F", value_parser = fraction)]
    total_threshold: Option<f64>,

    /// A slower kernel fails only if it adds this fraction of the base's total
    #[arg(long, value_name = "F", value_parser = fraction, default_value_t = GateOptions::DEFAULT_MIN_SHARE)]
    min_share: f64,

    /// A change up to this many nanoseconds does not count
    #[arg(long, value_name = "NS", default_value_t = GateOptions::DEFAULT_MIN_NS)]
    min_ns: f64,

    /// Judge collectives too, although their time includes waiting for other ranks
    #[arg(long)]
    judge_collectives: bool,

    #[command(flatten)]
    filters: Filters,
}

impl Args {
    pub(crate) fn run(self, common: &Common) -> Result<Verdict> {
        let sides = self.comparison.sides(common)?;
        let reader = self
            .filters
            .reader(self.comparison.group_by() == GroupBy::Name)?;
        let [base, new] = if self.repeats {
            [reader.repeats(sides[0])?, reader.repeats(sides[1])?]
        } else {
            reader.pair(sides)?
        };
        let report = gate(&base, &new, &self.options())?;
        if self.comparison.markdown {
            print(report.to_markdown())?;
        } else {
            common.show(&report, || self.text(&report))?;
        }
        warn(report.warnings());
        Ok(report.passed().into())
    }

    fn options(&self) -> GateOptions {
        let options = GateOptions::new()
            .threshold(self.comparison.threshold)
            .min_ns(self.min_ns)
            .min_calls(self.comparison.min_calls)
            .min_share(self.min_share)
            .judge_collectives(self.judge_collectives)
            .group_by(self.comparison.group_by())
            .skip_invalid(self.comparison.skip_invalid);
        match self.total_threshold {
            Some(fraction) => options.total_threshold(fraction),
            None => options,
        }
    }

    fn text(&self, report: &GateReport) -> String {
        let mut paragraphs = self
            .comparison
            .paragraphs(report.comparison().kernels(), verdict);
        if !report.collectives().is_empty() {
            let table = self.comparison.whole_table(report.collectives());
            paragraphs.push(format!(
                "collectives, which are not judged and count in no total:\n{table}"
            ));
        }
        let mut lines = Vec::new();
        if report.base_runs() > 1 || report.new_runs() > 1 {
            let [base, new] = [report.base_runs(), report.new_runs()];
            lines.push(format!(
                "runs: {base} of the base and {new} new; calls and totals are those of one run"
            ));
        }
        lines.extend([
            totals(report.comparison()),
            words::verdict(report.passed()).to_owned(),
        ]);
        lines.extend(reasons(report).iter().map(|reason| format!("  {reason}")));
        paragraphs.push(lines.join("\n"));
        paragraphs.join("\n\n")
    }
}

fn verdict(row: &DiffRow) -> String {
    if row.verdict() == rocpd_compare::Verdict::Slower && !row.fails_gate() {
        return "slower (minor)".to_owned();
    }
    row.verdict().to_string()
}

fn reasons(report: &GateReport) -> Vec<String> {
    let rows = report.comparison().kernels();
    let names: Vec<_> = rows.iter().map(|row| row.group().name()).collect();
    let short_names = shorten_names(names.iter().copied(), NAME_WIDTH);
    let mut lines = Vec::new();
    for reason in report.reasons().iter().take(MAX_REASONS) {
        lines.push(
            match names.iter().position(|&name| Some(name) == reason.kernel()) {
                Some(row) => format!(
                    "{}: {}",
                    reason.message(),
                    escape_controls(&short_names[row])
                ),
                None => reason.message().to_owned(),
            },
        );
    }
    lines.extend(words::and_more(report.reasons().len() - lines.len()));
    lines
}
