//! `rocpd-compare diff`.

use assay_examples::{Common, print, warn};
use core_tensor::Result;
use rocpd_compare::{DiffOptions, DiffReport, GroupBy, Verdict, diff};

use crate::comparison::{Comparison, fraction, totals};
use crate::input::Filters;

/// Show which kernels got slower between two runs, and fail if any did
///
/// A kernel is slower if its mean or its median rose by more than the largest of: --threshold times
/// the base value, --min-ns, and three standard errors of the difference. To judge the run as a
/// whole, as a check in CI should, use `gate`.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  rocpd-compare diff base_results.db new_results.db
  rocpd-compare diff main/*.db --against branch/*.db --threshold 0.1 --total-threshold 0.02")]
pub(crate) struct Args {
    #[command(flatten)]
    comparison: Comparison,

    /// Also fail if the total kernel time grew by more than this fraction
    #[arg(long, value_name = "F", value_parser = fraction)]
    total_threshold: Option<f64>,

    /// A change up to this many nanoseconds does not count
    #[arg(long, value_name = "NS", default_value_t = DiffOptions::DEFAULT_MIN_NS)]
    min_ns: f64,

    #[command(flatten)]
    filters: Filters,
}

impl Args {
    pub(crate) fn run(self, common: &Common) -> Result<assay_examples::Verdict> {
        let reader = self
            .filters
            .reader(self.comparison.group_by() == GroupBy::Name)?;
        let [base, new] = reader.pair(self.comparison.sides(common)?)?;
        let report = diff(&base, &new, &self.options())?;
        if self.comparison.markdown {
            print(report.to_markdown())?;
        } else {
            common.show(&report, || self.text(&report))?;
        }
        warn(report.warnings());
        Ok(report.passed().into())
    }

    fn options(&self) -> DiffOptions {
        let options = DiffOptions::new()
            .threshold(self.comparison.threshold)
            .min_ns(self.min_ns)
            .min_calls(self.comparison.min_calls)
            .group_by(self.comparison.group_by())
            .skip_invalid(self.comparison.skip_invalid);
        match self.total_threshold {
            Some(fraction) => options.total_threshold(fraction),
            None => options,
        }
    }

    fn text(&self, report: &DiffReport) -> String {
        let mut paragraphs = self
            .comparison
            .paragraphs(report.kernels(), |row| row.verdict().to_string());
        paragraphs.push(format!("{}\n{}", totals(report), conclusion(report)));
        paragraphs.join("\n\n")
    }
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
