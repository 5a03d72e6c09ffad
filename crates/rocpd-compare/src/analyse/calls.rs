//! Gathers dispatches into the rows of a summary or a comparison.

use std::sync::Arc;

use core_tensor::Result;
use foldhash::HashMap;

use super::groups::{GroupBy, KernelGroup};
use super::resources::Resources;
use super::statistics::Statistics;
use super::usable::visit_usable;
use crate::memory::try_push;
use crate::{Dispatch, Profile};

/// How dispatches are gathered.
#[derive(Clone, Copy)]
pub(super) struct Grouping {
    pub(super) by: GroupBy,
    pub(super) skip_invalid: bool,
    /// Launch sizes count only by their products, since some of the files have no more.
    pub(super) flattens_sizes: bool,
    pub(super) keeps_dispatches: bool,
}

/// The calls of one group in one process.
#[derive(Default)]
pub(super) struct Calls<'a> {
    /// The process's index in its profile.
    pub(super) process: usize,
    /// Those of the first call.
    pub(super) resources: Resources,
    pub(super) durations: Vec<u64>,
    /// Empty unless the grouping keeps them.
    pub(super) dispatches: Vec<&'a Dispatch>,
    /// What a `kernel_stats.csv` has in place of durations.
    stated: Option<Statistics>,
}

/// A profile's groups, in no particular order. Each has calls in at least one process.
pub(super) struct Groups<'a> {
    pub(super) rows: HashMap<KernelGroup, Vec<Calls<'a>>>,
    pub(super) skipped: u64,
}

impl<'a> Groups<'a> {
    pub(super) fn of(profile: &'a Profile, grouping: Grouping) -> Result<Self> {
        if grouping.by == GroupBy::Launch {
            profile.require_dispatches("grouping by launch")?;
            profile.require_all_fields("grouping by launch")?;
        }
        let processes = profile.processes();
        let mut lists: Vec<(KernelGroup, Calls<'a>)> = Vec::new();
        let mut indices = HashMap::default();
        // Dispatches share their launches, so a long name is hashed once and not for each call.
        let mut index_of_launch = HashMap::default();
        let skipped = visit_usable(profile, grouping.skip_invalid, |usable| {
            let (process, dispatch) = (usable.process, usable.dispatch);
            let launch = (process, Arc::as_ptr(&dispatch.launch));
            let index = *index_of_launch.entry(launch).or_insert_with(|| {
                let group = KernelGroup::new(usable.name, grouping.by, profile, process)
                    .with_sizes(&dispatch.launch, grouping.flattens_sizes);
                *indices
                    .entry((process, group))
                    .or_insert_with_key(|(_, group)| {
                        let calls = Calls {
                            process,
                            resources: Resources::of(&processes[process], dispatch),
                            ..Calls::default()
                        };
                        lists.push((group.clone(), calls));
                        lists.len() - 1
                    })
            });
            let (_, calls) = &mut lists[index];
            if grouping.keeps_dispatches {
                try_push(&mut calls.dispatches, dispatch)?;
            }
            try_push(&mut calls.durations, usable.duration)
        })?;

        let mut rows: HashMap<_, Vec<_>> = HashMap::default();
        for (group, calls) in lists.into_iter().chain(stated_calls(profile, grouping.by)) {
            rows.entry(group).or_default().push(calls);
        }
        Ok(Self { rows, skipped })
    }
}

/// A table that was split by launch has several rows of one name, which are joined here.
fn stated_calls<'a>(profile: &Profile, by: GroupBy) -> Vec<(KernelGroup, Calls<'a>)> {
    let mut lists = Vec::new();
    for (process, content) in profile.processes().iter().enumerate() {
        let mut by_name: HashMap<_, Vec<_>> = HashMap::default();
        for stats in &content.kernel_stats {
            by_name
                .entry(&stats.name)
                .or_default()
                .push(Statistics::stated(stats));
        }
        for (name, parts) in by_name {
            let calls = Calls {
                process,
                stated: Some(Statistics::pooled(&parts)),
                ..Calls::default()
            };
            lists.push((KernelGroup::new(name, by, profile, process), calls));
        }
    }
    lists
}

impl Calls<'_> {
    /// The statistics of all the calls in `lists`, of which there is at least one.
    pub(super) fn statistics<'a>(lists: impl IntoIterator<Item = &'a Calls<'a>>) -> Statistics {
        let (mut durations, mut parts) = (Vec::new(), Vec::new());
        for calls in lists {
            durations.extend(&calls.durations);
            parts.extend(calls.stated);
        }
        if !durations.is_empty() {
            parts.push(Statistics::of(durations));
        }
        Statistics::pooled(&parts)
    }

    pub(super) fn count(&self) -> u64 {
        self.stated
            .map_or(self.durations.len() as u64, |stated| stated.calls())
    }

    pub(super) fn total_ns(&self) -> u128 {
        let traced = || self.durations.iter().copied().map(u128::from).sum();
        self.stated.map_or_else(traced, |stated| stated.total_ns())
    }

    pub(super) fn mean_ns(&self) -> f64 {
        self.total_ns() as f64 / self.count() as f64
    }

    /// Files list dispatches as they ended. This needs the dispatches to have been kept.
    pub(super) fn sort_by_launch(&mut self) {
        self.dispatches.sort_by_key(|dispatch| dispatch.label);
        self.durations.clear();
        self.durations
            .extend(self.dispatches.iter().filter_map(|d| d.duration_ns()));
    }
}
