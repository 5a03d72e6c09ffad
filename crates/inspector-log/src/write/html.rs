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

use core_tensor::ErrorKind;
use core_tensor::io::AtomicFile;
use maud::html;
use serde::Serialize;

use self::timeline::Timeline;
use crate::{
    Job, RanksOptions, RanksReport, StragglersOptions, StragglersReport, SummaryOptions,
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
    /// # Errors
    /// The job has no records, or an option is impossible.
    pub fn html_report(&self, options: &HtmlOptions) -> crate::Result<HtmlReport> {
        let ranks = self.ranks(&options.ranks)?;
        let summary = self.summary(&SummaryOptions::new())?;
        let stragglers = match self.stragglers(&options.stragglers) {
            Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
            outcome => outcome,
        };

        let timeline = Timeline::of(self);
        let families = operations::families(self);
        let body = html! {
            (findings::section(&summary, &ranks, &stragglers))
            (heat_map::section(self, &timeline, stragglers.as_ref().ok())?)
            (tables::communicators(self))
            (tables::summary(&summary))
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
