//! The outcome of a check.

use std::collections::BTreeMap;
use std::fmt;

use core_tensor::support::words;
use serde::Serialize;

use crate::{Finding, FindingKind, Process, Profile};

/// How many findings of each kind are listed.
const LISTED: u64 = 10;

/// The verdict of [`check`](crate::check), with the faults that it found.
///
/// ```
/// use rocpd_compare::{CheckOptions, Dispatch, FieldValue, FindingKind, Process, Profile, check};
///
/// let run = |end| Profile::from_processes([Process::new([Dispatch::new(7, "gemm", 100, end)])]);
/// let report = check(&run(900)?, &run(901)?, &CheckOptions::new())?;
/// assert!(!report.passed());
/// assert_eq!((report.matched(), report.count(FindingKind::TimeMismatch)), (1, 1));
///
/// let finding = &report.findings()[0];
/// assert_eq!(finding.dispatch_id(), Some(7));
/// assert_eq!(finding.mismatch().expect("a mismatch").right(), &FieldValue::Integer(901));
/// # Ok::<(), rocpd_compare::Error>(())
/// ```
#[derive(Clone, Debug, Serialize)]
pub struct CheckReport {
    passed: bool,
    left: RecordCounts,
    right: RecordCounts,
    matched: u64,
    counts: BTreeMap<FindingKind, u64>,
    looks_like_different_runs: bool,
    findings: Vec<Finding>,
}

/// The numbers of records on one side of a check, including invalid and repeated ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct RecordCounts {
    processes: u64,
    dispatches: u64,
    copies: u64,
}

/// What was found in some of the processes.
#[derive(Default)]
pub(super) struct Outcome {
    pub(super) matched: u64,
    /// Pairs whose times are equal.
    pub(super) simultaneous: u64,
    kinds: BTreeMap<FindingKind, (u64, Vec<Finding>)>,
}

impl Outcome {
    pub(super) fn add(&mut self, kind: FindingKind, finding: impl FnOnce() -> Finding) {
        let (count, listed) = self.kinds.entry(kind).or_default();
        *count += 1;
        if *count <= LISTED {
            listed.push(finding());
        }
    }

    pub(super) fn followed_by(mut self, later: Self) -> Self {
        self.matched += later.matched;
        self.simultaneous += later.simultaneous;
        for (kind, (later_count, later_listed)) in later.kinds {
            let (count, listed) = self.kinds.entry(kind).or_default();
            *count += later_count;
            listed.extend(later_listed);
            listed.truncate(LISTED as usize);
        }
        self
    }

    fn count(&self, kind: FindingKind) -> u64 {
        self.kinds.get(&kind).map_or(0, |(count, _)| *count)
    }
}

impl CheckReport {
    pub(super) fn new(left: &Profile, right: &Profile, outcome: Outcome) -> Self {
        let (left, right) = (RecordCounts::of(left), RecordCounts::of(right));
        let both_have_dispatches = left.dispatches > 0 && right.dispatches > 0;
        let differ = outcome.matched == 0 || outcome.count(FindingKind::TimeMismatch) > 0;
        let counts = FindingKind::ALL.iter().map(|&k| (k, outcome.count(k)));
        Self {
            passed: both_have_dispatches && outcome.kinds.is_empty(),
            left,
            right,
            matched: outcome.matched,
            counts: counts.collect(),
            looks_like_different_runs: both_have_dispatches && differ && outcome.simultaneous == 0,
            findings: outcome
                .kinds
                .into_values()
                .flat_map(|kind| kind.1)
                .collect(),
        }
    }

    /// Returns whether both sides have dispatches and no fault was found.
    pub fn passed(&self) -> bool {
        self.passed
    }

    /// Returns the numbers of processes, dispatches and copies on the left side.
    pub fn left(&self) -> RecordCounts {
        self.left
    }

    /// Returns the numbers of processes, dispatches and copies on the right side.
    pub fn right(&self) -> RecordCounts {
        self.right
    }

    /// Returns how many pairs of dispatches there are, whether they agree or not.
    pub fn matched(&self) -> u64 {
        self.matched
    }

    /// Returns how many faults of this kind there are in all.
    pub fn count(&self, kind: FindingKind) -> u64 {
        self.counts.get(&kind).copied().unwrap_or(0)
    }

    /// Returns the first 10 faults of each kind, sorted by kind, host, pid and dispatch id.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// Returns whether no dispatch has the same times on both sides. The profiles are then probably
    /// of two runs, which [`diff`](crate::diff) compares.
    pub fn looks_like_different_runs(&self) -> bool {
        self.looks_like_different_runs
    }
}

impl RecordCounts {
    fn of(profile: &Profile) -> Self {
        let sum =
            |count: fn(&Process) -> usize| profile.processes().iter().map(count).sum::<usize>();
        Self {
            processes: profile.processes().len() as u64,
            dispatches: sum(|process| process.dispatches().len()) as u64,
            copies: sum(|process| process.copies_or_none().len()) as u64,
        }
    }

    /// Returns the number of processes.
    pub fn processes(&self) -> u64 {
        self.processes
    }

    /// Returns the number of dispatch records.
    pub fn dispatches(&self) -> u64 {
        self.dispatches
    }

    /// Returns the number of memory copies.
    pub fn copies(&self) -> u64 {
        self.copies
    }
}

impl fmt::Display for CheckReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: ", words::verdict(self.passed))?;
        match (self.left.dispatches, self.right.dispatches) {
            (0, 0) => f.write_str("neither side has a kernel dispatch"),
            (0, _) => f.write_str("the left side has no kernel dispatch"),
            (_, 0) => f.write_str("the right side has no kernel dispatch"),
            _ => {
                let matched = words::count(self.matched);
                let faults = words::count(self.counts.values().sum::<u64>());
                write!(f, "dispatches matched: {matched}, faults: {faults}")
            }
        }
    }
}
