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

use std::fmt;
use std::io::Write;
use std::path::Path;

use core_tensor::io::AtomicFile;
use serde::Serialize;

use self::page::Page;
use self::timeline::Timeline;
use crate::{
    ErrorKind, Job, RanksOptions, RanksReport, Result, StragglersOptions, StragglersReport,
    SummaryOptions, SummaryReport,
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
    pub fn html_report(&self, options: &HtmlOptions) -> Result<HtmlReport> {
        let ranks = self.ranks(&options.ranks)?;
        let summary = self.summary(&SummaryOptions::new())?;
        let stragglers = match self.stragglers(&options.stragglers) {
            Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
            outcome => outcome,
        };

        let mut page = Page::new("NCCL Inspector report");
        let timeline = Timeline::of(self);
        findings::write(&mut page, &summary, &ranks, &stragglers);
        heat_map::write(&mut page, self, &timeline, stragglers.as_ref().ok())?;
        tables::write_communicators(&mut page, self);
        tables::write_summary(&mut page, &summary);
        let families = operations::families(self);
        overview::write(&mut page, self, &families, &timeline)?;
        operations::write(&mut page, &families)?;
        Ok(HtmlReport {
            losses: self.losses(),
            ranks,
            stragglers: stragglers.ok(),
            summary,
            html: page.finish(),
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
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let mut file = AtomicFile::create(path)?;
        file.write_all(self.html.as_bytes())?;
        Ok(file.commit()?)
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
