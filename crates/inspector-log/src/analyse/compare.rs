//! Which operations got slower or faster between two runs.

mod report;

use std::collections::{BTreeMap, BTreeSet};

use core_tensor::Error;
use rayon::prelude::*;

pub use self::report::{CompareReport, GroupChange, UnmatchedGroup};
use super::summary::{GroupKey, Members, group};
use crate::error::check_setting;
use crate::{Job, Statistics};

/// When [`compare`] calls a difference a change.
#[derive(Clone, Debug)]
pub struct CompareOptions {
    threshold: f64,
    min_difference_us: f64,
    min_records: u64,
}

impl Default for CompareOptions {
    fn default() -> Self {
        Self {
            threshold: 0.1,
            min_difference_us: 5.0,
            min_records: 20,
        }
    }
}

impl CompareOptions {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        /// One median must exceed the other by more than this fraction. The default is 0.1.
        threshold: f64,
        /// The medians must differ by at least this many microseconds. The default is 5.
        min_difference_us: f64,
        /// A group needs this many measured records in each run. The default is 20.
        min_records: u64,
    }
}

/// Operation, size, ranks and nodes. Communicator ids are of no use, as they differ between runs.
type Key<'a> = (&'a str, u64, u64, u64);

#[derive(Clone, Copy)]
struct Timing {
    count: u64,
    median_us: f64,
}

/// Compares the median times of `new` with those of `base`, for each operation, size, number of
/// ranks and number of nodes.
///
/// # Errors
/// [`NotFound`](crate::ErrorKind::NotFound) if the runs have no such group in common with enough
/// records, and [`InvalidArgument`](crate::ErrorKind::InvalidArgument) for an impossible option.
pub fn compare(base: &Job, new: &Job, options: &CompareOptions) -> crate::Result<CompareReport> {
    check_setting("the threshold", options.threshold)?;
    check_setting("the least difference", options.min_difference_us)?;
    base.require_records()?;
    new.require_records()?;

    let (changes, unmatched) = match_groups(base, new, options.min_records);
    if changes.is_empty() {
        return Err(Error::not_found(format_args!(
            "nothing in common: no operation has the same size, ranks and nodes and {} or more \
             measured records in both runs",
            options.min_records
        ))
        .into());
    }
    let mut report = CompareReport {
        passed: true,
        regressions: Vec::new(),
        improvements: Vec::new(),
        unchanged: Vec::new(),
        unmatched,
        losses: base.losses().plus(new.losses()),
    };
    for change in changes {
        let differs = (change.new_us - change.base_us).abs() >= options.min_difference_us;
        if differs && change.ratio > 1.0 + options.threshold {
            report.passed = false;
            report.regressions.push(change);
        } else if differs && 1.0 / change.ratio > 1.0 + options.threshold {
            report.improvements.push(change);
        } else {
            report.unchanged.push(change);
        }
    }
    Ok(report)
}

fn match_groups(
    base: &Job,
    new: &Job,
    min_records: u64,
) -> (Vec<GroupChange>, Vec<UnmatchedGroup>) {
    let totals = [base, new].map(|job| timings(job, false));
    let transfers = [base, new].map(|job| timings(job, true));
    let (mut changes, mut unmatched) = (Vec::new(), Vec::new());
    for key in totals
        .iter()
        .flat_map(BTreeMap::keys)
        .collect::<BTreeSet<_>>()
    {
        let &(op, size, n_ranks, nnodes) = key;
        let [base_transfer, new_transfer] = transfers.each_ref().map(|side| side.get(key));
        match totals.each_ref().map(|side| side.get(key)) {
            [Some(base), Some(new)] if base.count.min(new.count) >= min_records => {
                let transfer = new_transfer.zip(base_transfer);
                changes.push(GroupChange {
                    op: op.to_owned(),
                    size,
                    n_ranks,
                    nnodes,
                    ratio: new.median_us / base.median_us,
                    transfer_ratio: transfer.map(|(new, base)| new.median_us / base.median_us),
                    base_us: base.median_us,
                    new_us: new.median_us,
                });
            }
            [base, new] => unmatched.push(UnmatchedGroup {
                op: op.to_owned(),
                size,
                n_ranks,
                nnodes,
                base_count: base.map_or(0, |timing| timing.count),
                new_count: new.map_or(0, |timing| timing.count),
            }),
        }
    }
    (changes, unmatched)
}

fn timings(job: &Job, min_over_ranks: bool) -> BTreeMap<Key<'_>, Timing> {
    fn timing<'a>(members: &Members<'a>) -> (Key<'a>, Timing) {
        let (op, origin) = (&members.series.operation.name, &members.series.origin);
        let times: Vec<_> = members
            .samples()
            .map(|sample| sample.time_us as f64)
            .collect();
        let timing = Timing {
            count: times.len() as u64,
            median_us: Statistics::of(times).p50(),
        };
        ((op, members.size(), origin.n_ranks, origin.nnodes), timing)
    }
    let keys = [
        GroupKey::Op,
        GroupKey::Size,
        GroupKey::NRanks,
        GroupKey::Nnodes,
    ];
    group(job, &keys, min_over_ranks)
        .groups
        .par_iter()
        .map(timing)
        .collect()
}
