//! The outcome of building a cache.

use std::fmt::{self, Display};

use core_tensor::support::words;
use serde::Serialize;

use crate::Problem;
use crate::model::require_readable;

/// What [`build_cache`](crate::build_cache) wrote, and what it left out.
///
/// Its JSON has `skipped` and `failures` if the options allow them, and `warnings` if there are any.
///
/// ```
/// use dualrate_data::{CacheOptions, ProblemKind, build_cache};
///
/// # let scratch = tempfile::tempdir()?;
/// # let out = scratch.path().join("cache");
/// # let damaged = scratch.path().join("damaged.jsonl");
/// std::fs::write(&damaged, "{")?;
/// let scenes = ["tests/fixtures/scene.jsonl".into(), damaged];
/// let report = build_cache(scenes, &out, &CacheOptions::new().keep_going(true))?;
///
/// assert_eq!((report.passed(), report.scenes(), report.frames()), (false, 1, 2));
/// assert_eq!(report.failures()[0].kind(), ProblemKind::Unreadable);
/// assert!(report.require_readable().is_err());
/// # Ok::<(), dualrate_data::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct CacheReport {
    pub(super) scenes: u64,
    pub(super) frames: u64,
    pub(super) text_mismatches: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) skipped: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) failures: Option<Vec<Problem>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) warnings: Vec<String>,
}

impl CacheReport {
    /// Returns the number of files written.
    pub fn scenes(&self) -> u64 {
        self.scenes
    }

    /// Returns the number of frames in the files that were written.
    pub fn frames(&self) -> u64 {
        self.frames
    }

    /// Returns the number of frames whose text, made from the cache, differs from the simulator's.
    /// That happens with float32 states, or if a frame has a `description` of its own.
    pub fn text_mismatches(&self) -> u64 {
        self.text_mismatches
    }

    /// Returns the number of scenes that were skipped because their cache file exists.
    pub fn skipped(&self) -> u64 {
        self.skipped.unwrap_or_default()
    }

    /// Returns every input that was left out under [`keep_going`](crate::CacheOptions::keep_going).
    pub fn failures(&self) -> &[Problem] {
        self.failures.as_deref().unwrap_or_default()
    }

    /// Returns whether there are no failures.
    pub fn passed(&self) -> bool {
        self.failures().is_empty()
    }

    /// Fails if an input could not be read. Use it to tell damaged files from scenes that are unfit
    /// for training, since neither [passes](Self::passed).
    ///
    /// # Errors
    /// A failure is of the kind [`Unreadable`](crate::ProblemKind::Unreadable).
    pub fn require_readable(&self) -> crate::Result<()> {
        Ok(require_readable(self.failures())?)
    }

    /// Returns a sentence for each thing that the user should look into: inputs of both the
    /// training and the validation split, cache files that held something else, an archive that
    /// gave no scenes, or a link that leads nowhere.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

/// The totals in one line, such as `Cached 6 scenes with 96 frames; 2 failed`.
impl Display for CacheReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let scenes = words::counted(self.scenes, "scene");
        write!(
            f,
            "Cached {scenes} with {}",
            words::counted(self.frames, "frame")
        )?;
        if self.skipped() > 0 {
            write!(f, "; {} already there", words::count(self.skipped()))?;
        }
        if !self.passed() {
            write!(f, "; {} failed", words::count(self.failures().len()))?;
        }
        Ok(())
    }
}
