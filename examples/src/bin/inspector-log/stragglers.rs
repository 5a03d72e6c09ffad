//! The command `stragglers`.

use assay_examples::{Common, Verdict, warn, words};
use core_tensor::Result;
use inspector_log::{Finding, StragglersOptions, StragglersReport};

use crate::input::{Filters, Paths, Set};
use crate::text::{MAX_SHOWN, indented, list, paragraphs};

/// Name the processes, links and pipeline stages that slow a job down
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Example:\n  inspector-log stragglers logs/ --skip-first 10\n\n\
                        The default thresholds have been tried only on simulated jobs."
)]
pub(crate) struct Args {
    #[command(flatten)]
    paths: Paths,

    #[command(flatten)]
    thresholds: Thresholds,

    #[command(flatten)]
    filters: Filters,
}

#[derive(Debug, clap::Args)]
#[group(id = "stragglers")]
#[command(about = None, long_about = None, next_help_heading = "Late ranks and slow links")]
pub(crate) struct Thresholds {
    /// Least share of the run that the others wait for a straggler or a stage; a slow link needs a
    /// quarter of it [default: 0.04]
    #[arg(long, value_name = "FRACTION")]
    min_share: Option<f64>,

    /// Instances needed to judge a rank or a link [default: 20]
    #[arg(long, value_name = "N")]
    min_instances: Option<u64>,

    /// Least score of a late rank [default: 0.1]
    #[arg(long, value_name = "SCORE")]
    min_score: Option<f64>,

    /// Least mean lateness of a late rank [default: 50]
    #[arg(long, value_name = "MICROSECONDS")]
    min_lateness: Option<f64>,

    /// A second bound like --late-sigma; the higher one holds [default: 3]
    #[arg(long, value_name = "SIGMA")]
    suspect_sigma: Option<f64>,

    /// Least score of a late rank, in standard errors [default: 5]
    #[arg(long, value_name = "SIGMA")]
    late_sigma: Option<f64>,

    /// Least ratio of a slow communicator's time to its siblings' [default: 1.25]
    #[arg(long, value_name = "RATIO")]
    slow_ratio: Option<f64>,

    /// Least excess of a slow communicator's time [default: 50]
    #[arg(long, value_name = "MICROSECONDS")]
    min_slowdown: Option<f64>,
}

impl Thresholds {
    pub(crate) fn options(&self) -> StragglersOptions {
        StragglersOptions::new()
            .set(self.min_share, StragglersOptions::min_share)
            .set(self.min_instances, StragglersOptions::min_instances)
            .set(self.min_score, StragglersOptions::min_score)
            .set(self.min_lateness, StragglersOptions::min_lateness_us)
            .set(self.suspect_sigma, StragglersOptions::suspect_sigma)
            .set(self.late_sigma, StragglersOptions::late_sigma)
            .set(self.slow_ratio, StragglersOptions::slow_ratio)
            .set(self.min_slowdown, StragglersOptions::min_slowdown_us)
    }
}

impl Args {
    pub(crate) fn run(self, common: &Common) -> Result<Verdict> {
        let job = self.filters.job(&self.paths.logs()?)?;
        let report = job.stragglers(&self.thresholds.options())?;
        warn(report.warnings());
        common.show(&report, || describe(&report))?;
        Ok(report.passed().into())
    }
}

fn describe(report: &StragglersReport) -> String {
    let findings = report.findings();
    let with_evidence = |finding: &Finding| format!("{finding}{}", indented(finding.evidence()));
    let mut texts: Vec<_> = findings.iter().take(MAX_SHOWN).map(with_evidence).collect();
    texts.extend(words::and_more(findings.len().saturating_sub(MAX_SHOWN)));
    if let delayed @ [_, ..] = report.delayed() {
        let names = words::listed(delayed, delayed.len());
        texts.push(format!(
            "Not to blame, though late after waiting elsewhere: {names}"
        ));
    }
    texts.extend([list("Not judged", report.unjudged()), report.to_string()]);
    paragraphs(texts)
}
