//! The totals of each process.

use serde::Serialize;

use crate::Profile;
use crate::analyse::calls::Calls;

/// The number and total time of one process's dispatches.
#[derive(Clone, Debug, Serialize)]
pub struct ProcessSummary {
    #[serde(skip)]
    process_index: usize,
    host: Option<String>,
    pid: Option<u64>,
    dispatches: u64,
    total_ns: u128,
}

pub(super) fn summarise<'a>(
    profile: &Profile,
    lists: impl Iterator<Item = &'a Calls<'a>>,
) -> Vec<ProcessSummary> {
    let mut totals = Vec::new();
    for (process_index, process) in profile.processes().iter().enumerate() {
        totals.push(ProcessSummary {
            process_index,
            host: process.host.clone(),
            pid: process.pid,
            dispatches: 0,
            total_ns: 0,
        });
    }
    for calls in lists {
        let process = &mut totals[calls.process];
        process.dispatches = process.dispatches.saturating_add(calls.count());
        process.total_ns += calls.total_ns();
    }

    // By content, so that what the files are called changes no report.
    totals.sort_by_cached_key(|totals| {
        let process = &profile.processes()[totals.process_index];
        let start = process.time_range().map(|range| range.start);
        (process.host(), process.pid, start)
    });
    totals
}

impl ProcessSummary {
    /// Returns the process's index in [`Profile::processes`], which has its host, pid and file.
    pub fn process_index(&self) -> usize {
        self.process_index
    }

    /// Returns how many dispatches were added up.
    pub fn dispatches(&self) -> u64 {
        self.dispatches
    }

    /// Returns the sum of their durations.
    pub fn total_ns(&self) -> u128 {
        self.total_ns
    }
}
