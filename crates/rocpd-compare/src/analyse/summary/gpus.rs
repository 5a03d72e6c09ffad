//! When each GPU was running a kernel, and when it was not.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use core_tensor::Result;
use core_tensor::support::try_map;
use serde::Serialize;

use super::ProcessSummary;
use crate::memory::try_push;
use crate::{Dispatch, Process, Profile};

/// How many gaps of a GPU are listed.
const LISTED_GAPS: usize = 5;

/// The busy and idle time of one GPU in one process. It counts as busy only while one of that
/// process's kernels runs, and not during copies.
#[derive(Clone, Debug, Serialize)]
pub struct GpuSummary {
    #[serde(skip)]
    process_index: usize,
    /// The process's place in the report's `by_process`.
    process: usize,
    host: Option<String>,
    pid: Option<u64>,
    agent: Option<u64>,
    name: Option<String>,
    dispatches: u64,
    span_ns: u64,
    busy_ns: u64,
    idle_ns: u64,
    gaps: Vec<Gap>,
}

/// A time in which a GPU ran none of a process's kernels.
#[derive(Clone, Debug, Serialize)]
pub struct Gap {
    start: u64,
    elapsed_ns: u64,
    duration_ns: u64,
    before: String,
    after: String,
}

pub(super) fn summarise(
    profile: &Profile,
    by_process: &[ProcessSummary],
) -> Result<Vec<GpuSummary>> {
    let summaries = try_map(0..by_process.len(), |place| {
        let index = by_process[place].process_index();
        of_process(place, index, &profile.processes()[index])
    })?;
    Ok(summaries.into_iter().flatten().collect())
}

fn of_process(place: usize, process_index: usize, process: &Process) -> Result<Vec<GpuSummary>> {
    let mut by_gpu: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for dispatch in process.dispatches() {
        if dispatch.flaw().is_none() && dispatch.name().is_some_and(|name| !name.is_empty()) {
            try_push(by_gpu.entry(dispatch.launch.gpu()).or_default(), dispatch)?;
        }
    }
    let origin = process.time_range().map_or(0, |range| range.start);
    let summary = |(agent, mut dispatches): (Option<u64>, Vec<&Dispatch>)| {
        dispatches.sort_by_key(|dispatch| dispatch.start());
        let timeline = Timeline::of(&dispatches);
        let gaps = timeline
            .largest_gaps
            .iter()
            .map(|&around| Gap::between(around, origin));
        GpuSummary {
            process_index,
            process: place,
            host: process.host.clone(),
            pid: process.pid,
            agent,
            name: agent.and_then(|agent| process.gpu_names.get(&agent).cloned()),
            dispatches: dispatches.len() as u64,
            span_ns: timeline.span_ns,
            busy_ns: timeline.span_ns - timeline.idle_ns,
            idle_ns: timeline.idle_ns,
            gaps: gaps.collect(),
        }
    };
    Ok(by_gpu.into_iter().map(summary).collect())
}

struct Timeline<'a> {
    span_ns: u64,
    idle_ns: u64,
    /// The dispatches before and after each.
    largest_gaps: Vec<[&'a Dispatch; 2]>,
}

impl<'a> Timeline<'a> {
    /// The dispatches are valid and sorted by start, and there is at least one.
    fn of(dispatches: &[&'a Dispatch]) -> Self {
        let (mut idle_ns, mut largest_gaps) = (0, Vec::new());
        let mut last_to_end = dispatches[0];
        for &next in dispatches {
            let around = [last_to_end, next];
            let gap = idle_time(around);
            idle_ns += gap;
            if gap
                > largest_gaps
                    .get(LISTED_GAPS - 1)
                    .copied()
                    .map_or(0, idle_time)
            {
                largest_gaps.push(around);
                largest_gaps.sort_by_key(|&around| Reverse(idle_time(around)));
                largest_gaps.truncate(LISTED_GAPS);
            }
            if next.end() > last_to_end.end() {
                last_to_end = next;
            }
        }
        Self {
            span_ns: times(last_to_end).end - times(dispatches[0]).start,
            idle_ns,
            largest_gaps,
        }
    }
}

fn times(dispatch: &Dispatch) -> Range<u64> {
    dispatch.span.range().unwrap_or_default()
}

fn idle_time([before, after]: [&Dispatch; 2]) -> u64 {
    times(after).start.saturating_sub(times(before).end)
}

impl GpuSummary {
    /// Returns the process's index in [`Profile::processes`], which has its host, pid and file.
    pub fn process_index(&self) -> usize {
        self.process_index
    }

    /// Returns the GPU's number as in `Agent 2`, if the file gives it.
    pub fn agent(&self) -> Option<u64> {
        self.agent
    }

    /// Returns the GPU's architecture, such as `gfx942`, if the file gives it.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// Returns how many dispatches ran on it.
    pub fn dispatches(&self) -> u64 {
        self.dispatches
    }

    /// Returns the time from the first start to the last end.
    pub fn span_ns(&self) -> u64 {
        self.span_ns
    }

    /// Returns the part of the span in which at least one kernel ran.
    pub fn busy_ns(&self) -> u64 {
        self.busy_ns
    }

    /// Returns the part of the span in which no kernel ran.
    pub fn idle_ns(&self) -> u64 {
        self.idle_ns
    }

    /// Returns the five longest idle times, longest first.
    pub fn gaps(&self) -> &[Gap] {
        &self.gaps
    }
}

impl Gap {
    fn between(around: [&Dispatch; 2], origin: u64) -> Self {
        let start = times(around[0]).end;
        let [before, after] = around.map(|dispatch| dispatch.name().unwrap_or_default().to_owned());
        Self {
            start,
            elapsed_ns: start - origin,
            duration_ns: idle_time(around),
            before,
            after,
        }
    }

    /// Returns when it began, in nanoseconds since boot.
    pub fn start(&self) -> u64 {
        self.start
    }

    /// Returns when it began, in nanoseconds after the start of the process's first dispatch.
    pub fn elapsed_ns(&self) -> u64 {
        self.elapsed_ns
    }

    /// Returns how long it lasted.
    pub fn duration_ns(&self) -> u64 {
        self.duration_ns
    }

    /// Returns the name of the last kernel to end before the gap.
    pub fn before(&self) -> &str {
        &self.before
    }

    /// Returns the name of the first kernel to start after the gap.
    pub fn after(&self) -> &str {
        &self.after
    }
}
