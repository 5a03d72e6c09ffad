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

/// The thresholds of the findings in an [`HtmlReport`]. It needs the feature `html`.
///
/// ```
/// use inspector_log::{HtmlOptions, Job, Logs, RanksOptions, ReadOptions};
///
/// let silence = RanksOptions::new().max_silence(300.0).now(1_780_000_900.0);
/// let job = Job::read(&Logs::open("tests/fixtures/jobs/hung")?, &ReadOptions::new())?;
/// let report = job.html_report(&HtmlOptions::new().ranks(silence))?;
/// assert!(report.ranks().silent());
/// # Ok::<(), inspector_log::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct HtmlOptions {
    stragglers: StragglersOptions,
    ranks: RanksOptions,
}

impl HtmlOptions {
    /// Creates options with the default thresholds of [`Job::stragglers`] and [`Job::ranks`].
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        /// Sets the thresholds for stragglers and slow links. The default is
        /// [`StragglersOptions::new`].
        stragglers: StragglersOptions,
        /// Sets the thresholds for missing and silent ranks. The default is [`RanksOptions::new`].
        ranks: RanksOptions,
    }
}

/// A self-contained HTML page about a job, and the reports behind it. It needs the feature `html`.
///
/// The page has its plots as inline SVG, and loads nothing. The type serialises as the reports,
/// without the page.
///
/// ```
/// use inspector_log::{HtmlOptions, Job, Logs, ReadOptions};
///
/// let job = Job::read(&Logs::open("tests/fixtures/jobs/straggler")?, &ReadOptions::new())?;
/// let report = job.html_report(&HtmlOptions::new())?;
/// assert!(report.ranks().passed());
/// assert!(!report.stragglers().expect("enough data").passed());
/// assert!(report.html().contains("node-b pid 4202"));
/// # Ok::<(), inspector_log::Error>(())
/// ```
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
    /// Runs all analyses, and draws their findings and the job's bandwidths on one page. It needs
    /// the feature `html`.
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
    /// Fails if the job has no records, or if an option is out of range.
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
        /// Returns the text of the page.
        html: &str,
        /// Returns the report of [`Job::ranks`].
        ranks: &RanksReport,
        /// Returns the report of [`Job::summary`], grouped by the default keys.
        summary: &SummaryReport,
    }

    /// Returns the report of [`Job::stragglers`], or `None` if there was not enough data for one.
    pub fn stragglers(&self) -> Option<&StragglersReport> {
        self.stragglers.as_ref()
    }

    /// Writes the page to the file at `path`, which appears only once it is whole.
    ///
    /// ```
    /// use inspector_log::{HtmlOptions, Job, Logs, ReadOptions};
    ///
    /// let job = Job::read(&Logs::open("tests/fixtures/v1/v4.0.log")?, &ReadOptions::new())?;
    /// let report = job.html_report(&HtmlOptions::new())?;
    /// # let folder = tempfile::tempdir()?;
    /// let path = folder.path().join("report.html");
    /// report.save(&path)?;
    /// assert_eq!(std::fs::read_to_string(path)?, report.html());
    /// # Ok::<(), inspector_log::Error>(())
    /// ```
    ///
    /// # Errors
    /// Fails if the file cannot be written. Whatever was at `path` is then unchanged.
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
