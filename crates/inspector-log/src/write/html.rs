//! One self-contained page with a job's findings and plots.

mod axis;
mod chart;
mod findings;
mod heat_map;
mod operations;
mod overview;
mod page;
mod tables;
mod timeline;

use std::fmt::{self, Display};
use std::io::Write;
use std::path::Path;

use core_tensor::io::AtomicFile;
use maud::html;
use serde::Serialize;

use self::timeline::Timeline;
use crate::analyse::roster::Roster;
use crate::{
    GroupKey, Job, RanksOptions, RanksReport, StragglersOptions, StragglersReport, SummaryOptions,
    SummaryReport, words,
};

/// The thresholds of the findings in an [`HtmlReport`]. Needs the feature `html`.
#[derive(Clone, Debug, Default)]
pub struct HtmlOptions {
    stragglers: StragglersOptions,
    ranks: RanksOptions,
}

impl HtmlOptions {
    /// The defaults of both analyses.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        /// The thresholds for late ranks and slow links.
        stragglers: StragglersOptions,
        /// The thresholds for missing and silent ranks.
        ranks: RanksOptions,
    }
}

/// An HTML page with inline SVG that loads nothing, and the reports behind it. Needs the feature
/// `html`.
///
/// It serialises as those reports, without the page.
#[derive(Clone, Serialize)]
pub struct HtmlReport {
    #[serde(flatten)]
    losses: crate::Losses,
    ranks: RanksReport,
    stragglers: Option<StragglersReport>,
    summary: SummaryReport,
    #[serde(skip)]
    html: String,
}

impl Job {
    /// Runs all analyses and draws the job. Needs the feature `html`.
    ///
    /// Lists, tables and plots are cut to their most important entries, and say so. The page
    /// therefore stays within a few MB for any job.
    ///
    /// ```
    /// use inspector_log::{HtmlOptions, Job, Logs, ReadOptions};
    ///
    /// let job = Job::read(&Logs::open("tests/fixtures/v1/v4.0.log")?, &ReadOptions::new())?;
    /// let report = job.html_report(&HtmlOptions::new())?;
    /// assert!(report.html().contains("<svg"));
    /// # Ok::<(), inspector_log::Error>(())
    /// ```
    ///
    /// # Errors
    /// The job has no records, or an option is impossible.
    pub fn html_report(&self, options: &HtmlOptions) -> crate::Result<HtmlReport> {
        let ranks = self.ranks(&options.ranks)?;
        let summary = self.summary(&SummaryOptions::new())?;
        let stragglers = self.stragglers_if_possible(&options.stragglers)?;

        let shown = self.summary(&SummaryOptions::new().band_varying_sizes(true))?;
        let is_banded = shown.by().contains(&GroupKey::SizeBand);
        let families = operations::families(
            self,
            if is_banded {
                GroupKey::SizeBand
            } else {
                GroupKey::Size
            },
        );
        let roster = Roster::of(self);
        let last_attempt = roster.attempts.len() - 1;
        let period = roster.attempts[0].union(roster.attempts[last_attempt]);
        let timeline = Timeline::of(&roster, last_attempt);
        let body = html! {
            (findings::section(period, &summary, &ranks, &stragglers))
            (heat_map::section(self, &roster, stragglers.as_ref().ok())?)
            (tables::communicators(self))
            (tables::summary(&shown))
            (overview::section(self, &families, &timeline)?)
            (operations::section(&families)?)
        };
        Ok(HtmlReport {
            losses: self.losses(),
            ranks,
            stragglers: stragglers.ok(),
            summary,
            html: page::document("NCCL Inspector report", body),
        })
    }
}

impl HtmlReport {
    getters! {
        /// The page.
        html: &str,
        /// The check of the ranks.
        ranks: &RanksReport,
        /// The summary by the default keys.
        summary: &SummaryReport,
    }

    /// The search for stragglers, unless there was not enough data.
    pub fn stragglers(&self) -> Option<&StragglersReport> {
        self.stragglers.as_ref()
    }

    /// Writes the page to a file that appears only once it is whole.
    ///
    /// # Errors
    /// The file cannot be written. Whatever was at `path` is then unchanged.
    pub fn save(&self, path: impl AsRef<Path>) -> crate::Result<()> {
        let mut file = AtomicFile::create(path)?;
        file.write_all(self.html.as_bytes())?;
        Ok(file.commit()?)
    }
}

impl Display for HtmlReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let passed = self.ranks.passed() && self.stragglers().is_none_or(StragglersReport::passed);
        let findings = if passed { "no findings" } else { "findings" };
        write!(
            f,
            "a page of {} on {}, with {findings}",
            words::bytes(self.html.len() as u64),
            words::counted(self.summary.records(), "record")
        )
    }
}

impl fmt::Debug for HtmlReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("HtmlReport")
            .field("ranks", &self.ranks)
            .field("stragglers", &self.stragglers)
            .field("summary", &self.summary)
            .finish_non_exhaustive()
    }
}
