//! Finds every scene that would stop an epoch, before training starts.

use core_tensor::io::Monitor;
use core_tensor::support::{InFile, for_each_in_order, require_positive};
use core_tensor::{Error, Result};

use super::CheckReport;
use super::first_width::FirstWidth;
use super::moments::SceneMoments;
use super::profile::{Profiler, SceneProfile};
use super::tokenize::Budget;
use crate::{ContextOptions, Dataset, Problem, ProblemKind, Scene, Tokenizer};

/// The settings of [`check`]. Give it those that the loader will have.
///
/// ```
/// use dualrate_data::{CheckOptions, Dataset, Tokenizer, check};
///
/// let dataset = Dataset::open("tests/fixtures/cache")?;
/// let tokenizer = Tokenizer::open("tests/fixtures/tokenizers/qwen.json")?;
/// let options = CheckOptions::new().min_ctx_frames(3).tokenizer(tokenizer);
/// assert!(check(&dataset, &options)?.passed());
/// assert!(!check(&dataset, &options.max_ctx_tokens(200))?.passed());
/// # Ok::<(), dualrate_data::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct CheckOptions {
    min_ctx_frames: usize,
    tokenizer: Option<Tokenizer>,
    max_ctx_tokens: usize,
    monitor: Monitor,
}

impl CheckOptions {
    /// Creates options for a loader with the default settings. Token budgets are not checked until
    /// you set a [tokenizer](Self::tokenizer).
    pub fn new() -> Self {
        Self {
            min_ctx_frames: ContextOptions::DEFAULT_MIN_CTX_FRAMES,
            tokenizer: None,
            max_ctx_tokens: ContextOptions::DEFAULT_MAX_CTX_TOKENS,
            monitor: Monitor::default(),
        }
    }

    /// Sets the loader's [`min_ctx_frames`](crate::LoaderOptions::min_ctx_frames). A scene needs
    /// two frames more than this. The default is 4.
    #[must_use]
    pub fn min_ctx_frames(mut self, frames: usize) -> Self {
        self.min_ctx_frames = frames;
        self
    }

    /// Checks with this tokenizer that every context fits the token budget. By default that is not
    /// checked.
    #[must_use]
    pub fn tokenizer(mut self, tokenizer: Tokenizer) -> Self {
        self.tokenizer = Some(tokenizer);
        self
    }

    /// Sets the token budget, which is the greatest number of tokens in a context. The default is
    /// 4096.
    #[must_use]
    pub fn max_ctx_tokens(mut self, tokens: usize) -> Self {
        self.max_ctx_tokens = tokens;
        self
    }

    /// Sets a callback that receives the number of scenes checked, and can cancel. By default there
    /// is none.
    #[must_use]
    pub fn monitor(mut self, monitor: Monitor) -> Self {
        self.monitor = monitor;
        self
    }
}

impl Default for CheckOptions {
    fn default() -> Self {
        Self::new()
    }
}

/// What one scene shows by itself.
struct Findings {
    /// The number of static features and the profile, if the scene could be read.
    measures: Option<(usize, SceneProfile)>,
    faults: Vec<Error>,
}

/// Reads every scene and reports each kind of problem that it has, damaged files included. The
/// report also has a [profile](CheckReport::profile) of the scenes.
///
/// ```
/// use dualrate_data::{CheckOptions, Dataset, Tokenizer, check};
///
/// let dataset = Dataset::open("tests/fixtures/cache")?;
/// let tokenizer = Tokenizer::open("tests/fixtures/tokenizers/qwen.json")?;
/// let report = check(&dataset, &CheckOptions::new().tokenizer(tokenizer))?;
/// assert_eq!(report.to_string(), "FAILED: 1 of 5 scenes (1 too_short)");
/// assert_eq!(dataset.without(report.failed_scenes())?.len(), 4);
/// # Ok::<(), dualrate_data::Error>(())
/// ```
///
/// # Errors
/// `min_ctx_frames` is 0, the tokenizer fails, or the monitor cancels. A damaged or unfit scene is
/// not an error, but a problem in the report.
pub fn check(dataset: &Dataset, options: &CheckOptions) -> crate::Result<CheckReport> {
    require_positive("min_ctx_frames", options.min_ctx_frames)?;
    let examine = |index| match dataset.scene(index) {
        Ok(scene) => examine(&scene, options),
        Err(error) => Ok(Findings {
            measures: None,
            faults: vec![error.into()],
        }),
    };
    let mut problems = Vec::new();
    let mut first_width = FirstWidth::default();
    let mut profiler = Profiler::default();
    let record = |index, findings: Result<Findings>| {
        let mut findings = findings.in_file(dataset.path(index))?;
        if let Some((width, profile)) = findings.measures {
            profiler.add(index, profile);
            let outcome = first_width.require(dataset, index, width);
            findings.faults.extend(outcome.err());
        }
        findings.faults.sort_by_key(ProblemKind::of);
        findings.faults.dedup_by_key(|fault| ProblemKind::of(fault));
        let problem = |fault| Problem::new(dataset.name(index).into_owned(), fault);
        problems.extend(findings.faults.iter().map(problem));
        Ok(())
    };
    for_each_in_order(dataset.len(), &options.monitor, examine, record)?;
    let warnings = profiler.warnings(dataset);
    let profile = profiler.finish(dataset, options.min_ctx_frames);
    Ok(CheckReport::new(dataset.len(), problems, warnings, profile))
}

fn examine(scene: &Scene, options: &CheckOptions) -> Result<Findings> {
    let min_frames = options.min_ctx_frames.saturating_add(2);
    let step_count = scene.frame_count().saturating_sub(1);

    let mut faults: Vec<_> = scene.faults(min_frames).collect();
    faults.extend(scene.finite_gravity_dt().err());
    let mut profile = SceneProfile::of(scene);
    match SceneMoments::of(scene) {
        Ok(moments) => profile.moments = moments,
        Err(fault) => faults.push(fault),
    }
    if let Some(tokenizer) = &options.tokenizer {
        let context_ends = options.min_ctx_frames - 1..step_count;
        match Budget::new(tokenizer, scene, options.max_ctx_tokens) {
            Ok(budget) => {
                let (frames, overflow) = budget.frames_per_context(scene, context_ends)?;
                profile.context_frames = frames;
                faults.extend(overflow);
            }
            Err(fault) if ProblemKind::of(&fault).is_some() => faults.push(fault),
            Err(error) => return Err(error),
        }
    }
    Ok(Findings {
        measures: Some((scene.static_width(), profile)),
        faults,
    })
}
