//! The outcome of a check.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use core_tensor::support::words;
use serde::Serialize;

use crate::model::{FORMAT_VERSION, require_readable};
use crate::{CacheProfile, Problem, ProblemKind};

/// The problems that [`check`](crate::check) found in a dataset, and the dataset's profile.
///
/// It lists every problem, so it also serves as the list of scenes to leave out. It prints as one
/// line, and serialises as the JSON of `dualrate-data check`.
///
/// ```
/// use dualrate_data::{CheckOptions, Dataset, ProblemKind, check};
///
/// let report = check(&Dataset::open("tests/fixtures/cache")?, &CheckOptions::new())?;
/// report.require_readable()?;
/// assert_eq!((report.passed(), report.scenes()), (false, 5));
/// assert!(report.counts().eq([(ProblemKind::TooShort, 1)]));
///
/// let problem = &report.problems()[0];
/// assert_eq!(problem.file(), "a10.npz");
/// assert_eq!(problem.message(), "too short: it has 5 of the 6 frames needed");
/// # Ok::<(), dualrate_data::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct CheckReport {
    version: u8,
    passed: bool,
    scenes: usize,
    counts: BTreeMap<ProblemKind, usize>,
    problems: Vec<Problem>,
    warnings: Vec<String>,
    profile: CacheProfile,
}

impl CheckReport {
    pub(super) fn new(
        scenes: usize,
        problems: Vec<Problem>,
        warnings: Vec<String>,
        profile: CacheProfile,
    ) -> Self {
        let mut counts = BTreeMap::new();
        for problem in &problems {
            *counts.entry(problem.kind()).or_default() += 1;
        }
        Self {
            version: FORMAT_VERSION,
            passed: problems.is_empty(),
            scenes,
            counts,
            problems,
            warnings,
            profile,
        }
    }

    /// Returns whether no scene has a problem.
    pub fn passed(&self) -> bool {
        self.passed
    }

    /// Returns the number of scenes checked.
    pub fn scenes(&self) -> usize {
        self.scenes
    }

    /// Returns one problem for each scene and kind, in the order of the scenes.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    /// Returns each kind of problem that occurs, with its number of scenes.
    pub fn counts(&self) -> impl Iterator<Item = (ProblemKind, usize)> {
        self.counts.iter().map(|(&kind, &count)| (kind, count))
    }

    /// Returns the names of the scenes that have a problem, for
    /// [`Dataset::without`](crate::Dataset::without).
    pub fn failed_scenes(&self) -> impl Iterator<Item = &str> {
        let by_scene = self.problems.chunk_by(|a, b| a.file() == b.file());
        by_scene.map(|problems| problems[0].file())
    }

    /// Fails if a scene could not be read. A damaged file was never checked, so the report then
    /// does not cover the whole dataset.
    ///
    /// # Errors
    /// A problem is of the kind [`ProblemKind::Unreadable`]. The message names the files.
    pub fn require_readable(&self) -> crate::Result<()> {
        Ok(require_readable(&self.problems)?)
    }

    /// Returns a sentence for each thing that does not stop an epoch but may spoil it: data that
    /// would ruin the scaling, and scenes that are shorter than most. Warnings do not fail the
    /// check.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Returns the sizes, types and extreme values of the scenes that could be read.
    pub fn profile(&self) -> &CacheProfile {
        &self.profile
    }
}

/// The verdict in one line, such as `FAILED: 2 of 480 scenes (2 too_short)`.
impl Display for CheckReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (verdict, scenes) = (
            words::verdict(self.passed),
            words::counted(self.scenes, "scene"),
        );
        if self.passed {
            return write!(f, "{verdict}: {scenes}, no problems");
        }
        let failed = words::count(self.failed_scenes().count());
        let describe = |(kind, count)| format!("{} {kind}", words::count(count));
        let counts: Vec<_> = self.counts().map(describe).collect();
        write!(f, "{verdict}: {failed} of {scenes} ({})", counts.join(", "))
    }
}
