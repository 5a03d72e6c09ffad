//! Tells the ranks of one run from separate runs, by when they ran.
//!
//! rocprofv3 names its files by process id, so running a program again adds to its folder.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::Path;

use core_tensor::support::words;
use foldhash::HashMap;

use super::Process;

/// Ranks may launch their kernels a moment apart, whereas a new run has to start up first.
const START_UP_NS: u64 = 1_000_000_000;

/// Which run each process of a profile belongs to.
#[derive(Clone, Debug)]
pub(crate) struct Runs {
    /// The runs are numbered from 0, in order of time where that is known.
    pub(crate) of_process: Vec<usize>,
    pub(crate) count: usize,
    /// The user said which processes form a run.
    pub(crate) are_declared: bool,
    /// What the user should know about a guess.
    pub(crate) warning: Option<String>,
}

/// Times can be compared only within one machine, and counter passes are always separate runs.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Clock<'a> {
    pass: Option<u64>,
    machine: Option<&'a str>,
}

impl Runs {
    pub(crate) fn one(processes: usize) -> Self {
        Self {
            of_process: vec![0; processes],
            count: 1,
            are_declared: false,
            warning: None,
        }
    }

    pub(super) fn infer(processes: &[Process]) -> Self {
        if processes.len() < 2 {
            return Self::one(processes.len());
        }
        let clocks = clocks(processes);
        let lifetimes: Vec<_> = processes.iter().map(lifetime).collect();
        let mut by_clock: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (index, lifetime) in lifetimes.iter().enumerate() {
            if let Some(lifetime) = lifetime {
                by_clock
                    .entry(clocks[index])
                    .or_default()
                    .push((index, lifetime));
            }
        }

        let mut keys: Vec<_> = clocks.iter().map(|clock| (clock.pass, 0)).collect();
        for members in by_clock.values_mut() {
            members.sort_by_key(|(_, lifetime)| lifetime.start);
            let (mut turn, mut end) = (0, members[0].1.end);
            for &(index, lifetime) in &*members {
                turn += usize::from(lifetime.start > end);
                end = end.max(lifetime.end);
                keys[index].1 = turn;
            }
        }
        let distinct = Vec::from_iter(BTreeSet::from_iter(keys.iter().copied()));
        let mut runs = Self {
            of_process: keys
                .iter()
                .map(|key| distinct.partition_point(|other| other < key))
                .collect(),
            count: distinct.len(),
            are_declared: false,
            warning: None,
        };
        runs.warning = if runs.count > 1 {
            Some(runs.several_runs(processes))
        } else {
            guessed_machines(processes, &clocks, &lifetimes)
        };
        runs
    }

    fn several_runs(&self, processes: &[Process]) -> String {
        let first_of = |run| {
            let index = self.of_process.iter().position(|&other| other == run)?;
            Some(processes[index].label(index))
        };
        format!(
            "the processes form {} runs that do not overlap in time, starting with {}; `summary` \
             and `diff` add them up, and `gate` takes them for repeats",
            self.count,
            words::listed((0..self.count).filter_map(first_of), self.count),
        )
    }
}

fn clocks<'a>(processes: &'a [Process]) -> Vec<Clock<'a>> {
    let folder = |process: &'a Process| process.path()?.parent();
    let hosts: HashMap<_, _> = processes
        .iter()
        .filter_map(|process| folder(process).zip(process.host()))
        .collect();
    let clock = |process: &'a Process| Clock {
        pass: process.path().and_then(counter_pass),
        machine: process
            .host()
            .or_else(|| hosts.get(folder(process)?).copied())
            .or_else(|| host_folder(process.path()?)),
    };
    processes.iter().map(clock).collect()
}

/// The N of a folder `pass_N` or `pmc_N`.
fn counter_pass(path: &Path) -> Option<u64> {
    path.iter().rev().find_map(|part| {
        let (prefix, number) = part.to_str()?.split_once('_')?;
        number
            .parse()
            .ok()
            .filter(|_| matches!(prefix, "pass" | "pmc"))
    })
}

/// A CSV file names no machine, but by default it lies at `HOST/PID_kernel_trace.csv`.
fn host_folder(path: &Path) -> Option<&str> {
    let (pid, _) = path.file_name()?.to_str()?.split_once('_')?;
    pid.parse::<u64>().ok()?;
    path.parent()?.file_name()?.to_str()
}

fn lifetime(process: &Process) -> Option<Range<u64>> {
    let kernels = process.time_range();
    match (process.init_time, process.end_time) {
        (Some(start), Some(end)) if start < end => Some(start..end),
        _ => kernels.map(|range| range.start..range.end + START_UP_NS),
    }
}

/// Folders of repeats look just like folders of machines.
fn guessed_machines(
    processes: &[Process],
    clocks: &[Clock<'_>],
    lifetimes: &[Option<Range<u64>>],
) -> Option<String> {
    let guessed = processes
        .iter()
        .zip(clocks)
        .filter(|(process, _)| process.host.is_none());
    let folders: BTreeSet<_> = guessed.filter_map(|(_, clock)| clock.machine).collect();
    let last_start = lifetimes.iter().flatten().map(|time| time.start).max()?;
    let first_end = lifetimes.iter().flatten().map(|time| time.end).min()?;
    (folders.len() > 1 && last_start > first_end).then(|| {
        format!(
            "the processes in the folders {} do not overlap in time, and count as ranks on \
             machines of those names; if they are separate runs, name each with `gate --repeats`",
            words::listed(&folders, folders.len()),
        )
    })
}
