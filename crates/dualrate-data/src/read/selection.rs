//! Chooses scenes by what their headers say.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use core_tensor::io::Monitor;
use core_tensor::support::{for_each_in_order, words};
use core_tensor::{Error, Result};

use crate::Dataset;
use crate::model::Labels;

/// Which scenes [`Dataset::select`] keeps. A scene must meet every condition that is set.
///
/// ```
/// use dualrate_data::{Dataset, Scene, Selection};
///
/// let dropping = Scene::open("tests/fixtures/scene.jsonl")?;
/// let pair = Scene::open("tests/fixtures/rollout_v1.jsonl")?;
/// let all = Dataset::from_scenes([("first", dropping), ("second", pair)])?;
///
/// let train = all.clone().select(&Selection::new().without_scenario_types(["drop"]))?;
/// let held_out = all.select(&Selection::new().scenario_types(["drop"]))?;
/// assert!(train.names().eq(["second"]) && held_out.names().eq(["first"]));
/// # Ok::<(), dualrate_data::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Selection {
    types: Vec<String>,
    excluded_types: Vec<String>,
    difficulty: Option<RangeInclusive<u32>>,
    objects: Option<RangeInclusive<usize>>,
    monitor: Monitor,
}

impl Selection {
    /// Creates a selection that keeps every scene.
    pub fn new() -> Self {
        Self::default()
    }

    /// Keeps only the scenes of these [scenario types](crate::Scene::scenario_type). By default, or
    /// if the list is empty, every type is kept.
    #[must_use]
    pub fn scenario_types(mut self, types: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.types = types.into_iter().map(Into::into).collect();
        self
    }

    /// Leaves out the scenes of these scenario types. By default no type is left out.
    #[must_use]
    pub fn without_scenario_types(
        mut self,
        types: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        self.excluded_types = types.into_iter().map(Into::into).collect();
        self
    }

    /// Keeps only the scenes that have a [difficulty](crate::Scene::difficulty) in this range. By
    /// default every scene is kept, with a difficulty or without.
    #[must_use]
    pub fn difficulty(mut self, range: RangeInclusive<u32>) -> Self {
        self.difficulty = Some(range);
        self
    }

    /// Keeps only the scenes whose number of objects is in this range. By default any number will
    /// do.
    #[must_use]
    pub fn objects(mut self, range: RangeInclusive<usize>) -> Self {
        self.objects = Some(range);
        self
    }

    /// Sets a callback that receives the number of headers read, and can cancel. By default there
    /// is none.
    #[must_use]
    pub fn monitor(mut self, monitor: Monitor) -> Self {
        self.monitor = monitor;
        self
    }

    fn keeps_all(&self) -> bool {
        self.named_types().next().is_none() && self.difficulty.is_none() && self.objects.is_none()
    }

    fn keeps(&self, labels: Labels<'_>, objects: usize) -> bool {
        let is_its_type = |name: &String| labels.scenario_type() == Some(name);
        let has_difficulty = |range: &RangeInclusive<u32>| {
            labels
                .difficulty()
                .is_some_and(|stage| range.contains(&stage))
        };
        (self.types.is_empty() || self.types.iter().any(is_its_type))
            && !self.excluded_types.iter().any(is_its_type)
            && self.difficulty.as_ref().is_none_or(has_difficulty)
            && self
                .objects
                .as_ref()
                .is_none_or(|range| range.contains(&objects))
    }

    fn named_types(&self) -> impl Iterator<Item = &String> {
        self.types.iter().chain(&self.excluded_types)
    }

    /// A misspelt type would silently let scenes that are held out into training.
    fn require_types_among(&self, present: &BTreeSet<String>) -> Result<()> {
        let Some(missing) = self.named_types().find(|name| !present.contains(*name)) else {
            return Ok(());
        };
        let others = match present.len() {
            0 => "no header has a `Type:` line".to_owned(),
            count => format!("the types are {}", words::listed(present, count)),
        };
        Err(Error::not_found(format_args!(
            "no scene has the type {missing:?}; {others}"
        )))
    }
}

impl Dataset {
    /// Keeps the scenes of a selection, and renumbers them.
    ///
    /// If a condition is set, this reads the header of every file. For a large cache do it once,
    /// keep the [names](Self::names), and give them to [`only`](Self::only) from then on.
    ///
    /// ```
    /// use dualrate_data::{Dataset, Selection};
    ///
    /// let small = Dataset::open("tests/fixtures/cache")?.select(&Selection::new().objects(2..=3))?;
    /// assert!(small.names().eq(["Z.npz", "b.npz"]));
    /// # Ok::<(), dualrate_data::Error>(())
    /// ```
    ///
    /// # Errors
    /// A header cannot be read, no scene has one of the named types, no scene is left, or the work
    /// is cancelled.
    pub fn select(self, selection: &Selection) -> crate::Result<Self> {
        if selection.keeps_all() {
            return Ok(self);
        }
        let (mut is_kept, mut types) = (Vec::new(), BTreeSet::new());
        let read = |index| self.header(index);
        for_each_in_order(self.len(), &selection.monitor, read, |_, header| {
            let (text, objects) = header?;
            is_kept.push(selection.keeps(Labels(&text), objects));
            types.extend(Labels(&text).scenario_type().map(str::to_owned));
            Ok(())
        })?;
        selection.require_types_among(&types)?;
        Ok(self.retain(|index, _| is_kept[index])?)
    }
}
