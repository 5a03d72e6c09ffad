//! The outcome of a check.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::model::FORMAT_VERSION;
use crate::{Problem, ProblemKind};

/// The problems of a dataset. It lists them all, since it is also the list of scenes to leave out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct CheckReport {
    version: u32,
    passed: bool,
    scenes: usize,
    counts: BTreeMap<ProblemKind, usize>,
    problems: Vec<Problem>,
}

impl CheckReport {
    pub(super) fn new(scenes: usize, problems: Vec<Problem>) -> Self {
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
        }
    }

    /// Whether no scene has a problem.
    pub fn passed(&self) -> bool {
        self.passed
    }

    /// The number of scenes checked.
    pub fn scenes(&self) -> usize {
        self.scenes
    }

    /// One problem for each scene and kind, in the order of the scenes.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    /// Each kind of problem that occurs, with its number of scenes.
    pub fn counts(&self) -> impl Iterator<Item = (ProblemKind, usize)> {
        self.counts.iter().map(|(&kind, &count)| (kind, count))
    }

    /// The names of the scenes that have a problem, for [`Dataset::without`](crate::Dataset::without).
    pub fn failed_scenes(&self) -> impl Iterator<Item = &str> {
        let by_scene = self.problems.chunk_by(|a, b| a.file() == b.file());
        by_scene.map(|problems| problems[0].file())
    }
}
