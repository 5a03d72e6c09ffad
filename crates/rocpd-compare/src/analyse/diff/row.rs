//! One kernel of a comparison.

use serde::Serialize;

use super::change::{Change, Changes, weightiest};
use super::options::DiffOptions;
use super::verdict::Verdict;
use crate::analyse::calls::Calls;
use crate::{KernelGroup, ResourceChange, Statistics};

/// One kernel of a [`DiffReport`](crate::DiffReport), with its times in both runs and its verdict.
#[derive(Clone, Debug, Serialize)]
pub struct DiffRow {
    #[serde(flatten)]
    group: KernelGroup,
    pub(in crate::analyse) verdict: Verdict,
    base: Option<Statistics>,
    new: Option<Statistics>,
    mean_change: Option<Change>,
    median_change: Option<Change>,
    #[serde(skip_serializing_if = "Option::is_none")]
    paired_change: Option<Change>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(in crate::analyse) slowest_rank_change: Option<Change>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(in crate::analyse) fails_gate: Option<bool>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    resource_changes: Vec<ResourceChange>,
    #[serde(skip)]
    pub(in crate::analyse) is_tiny: bool,
    /// How many runs each side's statistics cover.
    #[serde(skip)]
    pub(in crate::analyse) runs: [usize; 2],
}

impl DiffRow {
    /// `compare` gets the statistics if both sides have calls.
    pub(in crate::analyse) fn new(
        group: &KernelGroup,
        sides: [&[&Calls<'_>]; 2],
        options: &DiffOptions,
        compare: impl FnOnce(&Statistics, &Statistics) -> Changes,
    ) -> Self {
        let [base, new] = sides
            .map(|lists| (!lists.is_empty()).then(|| Calls::statistics(lists.iter().copied())));
        let (verdict, changes) = match (&base, &new) {
            (None, _) => (Verdict::Added, None),
            (_, None) => (Verdict::Removed, None),
            (Some(base), Some(new)) => {
                let changes = compare(base, new);
                (
                    Verdict::of(&changes, base.calls().min(new.calls()), options),
                    Some(changes),
                )
            }
        };
        let [base_resources, new_resources] = sides.map(|lists| {
            lists
                .first()
                .map(|calls| calls.resources)
                .unwrap_or_default()
        });
        Self {
            group: group.clone(),
            verdict,
            base,
            new,
            mean_change: changes.map(|changes| changes.mean),
            median_change: changes.and_then(|changes| changes.median),
            paired_change: changes.and_then(|changes| changes.paired),
            slowest_rank_change: None,
            fails_gate: None,
            resource_changes: base_resources.changes_to(new_resources),
            is_tiny: false,
            runs: [1, 1],
        }
    }

    /// Returns the kernel, and the launch size if rows are split by it.
    pub fn group(&self) -> &KernelGroup {
        &self.group
    }

    /// Returns whether the kernel got slower or faster, stayed the same, or is in only one run.
    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    /// Returns the statistics of its durations in the base run, or `None` if it was added.
    pub fn base_statistics(&self) -> Option<&Statistics> {
        self.base.as_ref()
    }

    /// Returns the statistics of its durations in the new run, or `None` if it was removed.
    pub fn new_statistics(&self) -> Option<&Statistics> {
        self.new.as_ref()
    }

    /// Returns how its mean moved, if both runs have it.
    pub fn mean_change(&self) -> Option<&Change> {
        self.mean_change.as_ref()
    }

    /// Returns how its median moved, if both runs have it. A `kernel_stats.csv` has no median.
    pub fn median_change(&self) -> Option<&Change> {
        self.median_change.as_ref()
    }

    /// Returns how its time moved from each call to the matching call of the other run.
    ///
    /// Only a [`gate`](crate::gate) pairs calls, and only if all processes have the same number of
    /// them, which must be three or more.
    pub fn paired_change(&self) -> Option<&Change> {
        self.paired_change.as_ref()
    }

    /// Returns how its time moved on the slowest rank, if a [`gate`](crate::gate) found it slower
    /// for that reason.
    pub fn slowest_rank_change(&self) -> Option<&Change> {
        self.slowest_rank_change.as_ref()
    }

    /// The change that decided the verdict, if both runs have the kernel, and what it compares:
    /// `mean`, `median`, `paired` for the median ratio of paired calls, or `slowest rank`. For a
    /// kernel that stayed the same, it is the change that came nearest to its limit.
    #[doc(hidden)]
    pub fn deciding_change(&self) -> Option<(&'static str, &Change)> {
        let changes = [&self.mean_change, &self.median_change, &self.paired_change];
        match &self.slowest_rank_change {
            Some(change) => Some(("slowest rank", change)),
            None => weightiest(changes.map(Option::as_ref)),
        }
    }

    /// Its calls in the base run and in the new run. With repeats, these are means over the runs.
    pub(crate) fn calls_per_run(&self) -> [f64; 2] {
        let sides = [self.base, self.new];
        [0, 1].map(|side| sides[side].map_or(0, |s| s.calls()) as f64 / self.runs[side] as f64)
    }

    /// Returns its total time in the new run minus that in the base run. With repeats, these are
    /// means over the runs.
    pub fn growth_ns(&self) -> i128 {
        let total = |side: Option<Statistics>, runs| {
            side.map_or(0, |s| (s.total_ns() / runs as u128).cast_signed())
        };
        total(self.new, self.runs[1]) - total(self.base, self.runs[0])
    }

    /// Returns the registers, scratch memory and local data share that differ between the runs.
    pub fn resource_changes(&self) -> &[ResourceChange] {
        &self.resource_changes
    }

    /// Returns whether this kernel is a reason why a [`gate`](crate::gate) failed. It is `false`
    /// for a slower kernel that adds too little time, and in a diff.
    pub fn fails_gate(&self) -> bool {
        self.fails_gate == Some(true)
    }

    /// Whether a person should see the row: its time moved or its number of calls did. In a gate,
    /// a movement that adds or saves under a thousandth of the total does not count.
    #[doc(hidden)]
    pub fn is_notable(&self) -> bool {
        let [base, new] = self.calls_per_run();
        base != new || (self.verdict != Verdict::Same && !self.is_tiny)
    }
}
