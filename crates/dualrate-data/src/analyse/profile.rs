//! What a cache holds: the sizes of its scenes and contexts, its types, and its extreme values.

use std::collections::BTreeMap;

use core_tensor::support::words;
use serde::Serialize;

use super::moments::SceneMoments;
use super::spread::{Extreme, Spread};
use crate::{Dataset, Scene};

/// If more than this share of the scenes have one length, a shorter one was probably cut.
const USUAL_SHARE: f64 = 0.75;

/// A description of the scenes that [`check`](crate::check) could read.
///
/// ```
/// use dualrate_data::{CheckOptions, Dataset, check};
///
/// let report = check(&Dataset::open("tests/fixtures/cache")?, &CheckOptions::new())?;
/// let frames = report.profile().frames_per_scene().unwrap();
/// assert_eq!((frames.min(), frames.median(), frames.max()), (5, 9, 14));
///
/// let furthest = &report.profile().extremes()[0];
/// assert_eq!((furthest.file(), furthest.column()), ("c.npz", "vy"));
/// assert!(furthest.z() < 4.0);
/// # Ok::<(), dualrate_data::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct CacheProfile {
    frames_per_scene: Option<Distribution>,
    objects_per_scene: Option<Distribution>,
    frames_per_context: Option<Distribution>,
    short_contexts: Option<u64>,
    scenario_types: BTreeMap<String, u64>,
    difficulties: BTreeMap<u32, u64>,
    extremes: Vec<Extreme>,
}

/// The minimum, median and maximum of a count, such as the frames in each scene. [`CacheProfile`]
/// has an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Distribution {
    count: u64,
    min: usize,
    median: usize,
    max: usize,
}

impl CacheProfile {
    /// Returns the distribution of the number of frames in a scene, or `None` if no scene could be
    /// read.
    pub fn frames_per_scene(&self) -> Option<Distribution> {
        self.frames_per_scene
    }

    /// Returns the distribution of the number of objects in a scene, or `None` if no scene could be
    /// read.
    pub fn objects_per_scene(&self) -> Option<Distribution> {
        self.objects_per_scene
    }

    /// Returns the distribution of the number of frames in a context, over every context that a
    /// loader can draw. It is `None` if the check had no tokenizer.
    pub fn frames_per_context(&self) -> Option<Distribution> {
        self.frames_per_context
    }

    /// Returns how many contexts hold fewer than `min_ctx_frames` frames, or `None` if the check
    /// had no tokenizer. That setting only says how early a context may end, and the token budget
    /// can leave it shorter.
    pub fn short_contexts(&self) -> Option<u64> {
        self.short_contexts
    }

    /// Returns each scenario type with its number of scenes, in the order of the names. Scenes that
    /// have no type are not counted.
    pub fn scenario_types(&self) -> impl Iterator<Item = (&str, u64)> {
        self.scenario_types
            .iter()
            .map(|(name, &count)| (&**name, count))
    }

    /// Returns each difficulty with its number of scenes, the lowest first.
    pub fn difficulties(&self) -> impl Iterator<Item = (u32, u64)> {
        self.difficulties
            .iter()
            .map(|(&stage, &count)| (stage, count))
    }

    /// Returns the ten scenes with the values furthest from the mean, the furthest first.
    pub fn extremes(&self) -> &[Extreme] {
        &self.extremes
    }
}

impl Distribution {
    /// Returns how many scenes or contexts were counted.
    pub fn count(self) -> u64 {
        self.count
    }

    /// Returns the smallest value.
    pub fn min(self) -> usize {
        self.min
    }

    /// Returns the median. Of an even number of values, it is the lower of the two in the middle.
    pub fn median(self) -> usize {
        self.median
    }

    /// Returns the largest value.
    pub fn max(self) -> usize {
        self.max
    }
}

/// What one scene adds to the profile.
pub(super) struct SceneProfile {
    frames: usize,
    objects: usize,
    scenario_type: Option<String>,
    difficulty: Option<u32>,
    pub(super) moments: SceneMoments,
    pub(super) context_frames: Vec<usize>,
}

impl SceneProfile {
    pub(super) fn of(scene: &Scene) -> Self {
        Self {
            frames: scene.frame_count(),
            objects: scene.object_count(),
            scenario_type: scene.scenario_type().map(str::to_owned),
            difficulty: scene.difficulty(),
            moments: SceneMoments::default(),
            context_frames: Vec::new(),
        }
    }
}

/// Gathers a profile, scene by scene.
#[derive(Default)]
pub(super) struct Profiler {
    /// Each scene's index and number of frames.
    lengths: Vec<(usize, usize)>,
    frames: Histogram,
    objects: Histogram,
    context_frames: Histogram,
    scenario_types: BTreeMap<String, u64>,
    difficulties: BTreeMap<u32, u64>,
    spread: Spread,
}

type Histogram = BTreeMap<usize, u64>;

impl Profiler {
    pub(super) fn add(&mut self, index: usize, scene: SceneProfile) {
        self.lengths.push((index, scene.frames));
        tally(&mut self.frames, [scene.frames]);
        tally(&mut self.objects, [scene.objects]);
        tally(&mut self.context_frames, scene.context_frames);
        tally(&mut self.scenario_types, scene.scenario_type);
        tally(&mut self.difficulties, scene.difficulty);
        self.spread.add(index, &scene.moments);
    }

    pub(super) fn warnings(&self, dataset: &Dataset) -> Vec<String> {
        let mut warnings = self.spread.warnings(dataset);
        warnings.extend(self.cut_scenes(dataset));
        warnings
    }

    pub(super) fn finish(self, dataset: &Dataset, min_ctx_frames: usize) -> CacheProfile {
        let frames_per_context = distribution(&self.context_frames);
        let short = self.context_frames.range(..min_ctx_frames);
        CacheProfile {
            frames_per_scene: distribution(&self.frames),
            objects_per_scene: distribution(&self.objects),
            frames_per_context,
            short_contexts: frames_per_context.map(|_| short.map(|(_, count)| count).sum()),
            extremes: self.spread.extremes(dataset),
            scenario_types: self.scenario_types,
            difficulties: self.difficulties,
        }
    }

    /// A scene file has no count of its frames, so only the other scenes show that it was cut.
    fn cut_scenes(&self, dataset: &Dataset) -> Option<String> {
        let is_usual = |count: u64| count as f64 > USUAL_SHARE * self.lengths.len() as f64;
        let (&usual, _) = self.frames.iter().find(|&(_, &count)| is_usual(count))?;
        let shorter = self.lengths.iter().filter(|&&(_, frames)| frames < usual);
        let count = Some(shorter.clone().count()).filter(|&count| count > 0)?;
        let names = shorter.map(|&(index, frames)| format!("{} ({frames})", dataset.name(index)));
        Some(format!(
            "{} with fewer than the usual {usual} frames may have been cut short: {}",
            words::counted(count, "scene"),
            words::listed(names, count)
        ))
    }
}

fn tally<K: Ord>(counts: &mut BTreeMap<K, u64>, keys: impl IntoIterator<Item = K>) {
    for key in keys {
        *counts.entry(key).or_default() += 1;
    }
}

fn distribution(histogram: &Histogram) -> Option<Distribution> {
    let count: u64 = histogram.values().sum();
    let mut seen = 0;
    let (&median, _) = histogram.iter().find(|&(_, times)| {
        seen += times;
        2 * seen >= count
    })?;
    Some(Distribution {
        count,
        min: *histogram.keys().next()?,
        median,
        max: *histogram.keys().next_back()?,
    })
}
