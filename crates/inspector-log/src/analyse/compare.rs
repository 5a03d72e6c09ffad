//! Which operations got slower or faster between two runs.

mod keys;
mod options;
mod report;
mod timings;

use std::collections::{BTreeMap, BTreeSet};

use core_tensor::Error;

use self::keys::Key;
pub use self::options::CompareOptions;
pub use self::report::{CompareReport, GroupChange, UnmatchedGroup};
use self::timings::{Run, Timing};
use super::summary::{GroupKey, group};
use crate::Job;

/// One group in both runs.
struct Match<'a> {
    key: Key<'a>,
    base: &'a Timing<'a>,
    new: &'a Timing<'a>,
}

/// Shares of the new run's length. They are negative for time saved.
#[derive(Clone, Copy, Default)]
struct Costs {
    overall: f64,
    /// In the slowest communicator.
    slowest: f64,
}

/// Compares the times of the run `new` with those of the run `base`, and reports what got slower or
/// faster.
///
/// Records are grouped by operation, size, number of ranks and number of nodes. Sizes that vary are
/// compared by their bandwidth, in bands from one power of two to the next.
///
/// A group is a regression if its median time grew, or the transfer time of its slowest
/// communicator did, and the growth is [a large enough share of the
/// run](CompareOptions::min_share). It is also one if its total time grew by more than the
/// [threshold](CompareOptions::threshold) times the length of the run.
///
/// ```
/// use inspector_log::{CompareOptions, Job, RecordBuilder, Result, compare};
///
/// let run = |time_us| -> Result<Job> {
///     let record = RecordBuilder::new("AllReduce").size(1 << 20).time_us(time_us);
///     (0..20).map(|sn| record.clone().sn(sn).timestamp_us(sn * 1000).build()).collect()
/// };
/// let report = compare(&run(200)?, &run(300)?, &CompareOptions::new())?;
/// assert_eq!(report.regressions()[0].ratio(), 1.5);
/// # Ok::<(), inspector_log::Error>(())
/// ```
///
/// # Errors
/// Fails with [`NotFound`](crate::ErrorKind::NotFound) if no group has enough records in both runs,
/// and with [`InvalidArgument`](crate::ErrorKind::InvalidArgument) if an option is negative or not
/// finite.
pub fn compare(base: &Job, new: &Job, options: &CompareOptions) -> crate::Result<CompareReport> {
    options.check()?;
    base.require_records()?;
    new.require_records()?;

    let by = [
        GroupKey::Op,
        GroupKey::Size,
        GroupKey::NRanks,
        GroupKey::Nnodes,
    ];
    let [base_groups, new_groups] = [base, new].map(|job| group(job, &by, false).groups);
    let keys = keys::assign([&base_groups, &new_groups], options.min_records);
    let timings = [(base, base_groups), (new, new_groups)]
        .map(|(job, groups)| Run::new(job, &keys, options.min_records).timings(&groups));

    let (matches, unmatched) = match_groups(&timings, options.min_records);
    if matches.is_empty() {
        let message = format!(
            "nothing in common: no operation has the same size, ranks and nodes and {} or more \
             measured records in both runs",
            options.min_records
        );
        return Err(Error::not_found(message).into());
    }
    let mut report = CompareReport {
        passed: true,
        regressions: Vec::new(),
        improvements: Vec::new(),
        unchanged: Vec::new(),
        unmatched,
        losses: base.losses().plus(new.losses()),
    };
    let family_costs = family_costs(&matches);
    for group in &matches {
        let family = family_costs[&group.key.family()];
        if group.is_slower(family, options) {
            report.passed = false;
            report.regressions.push(group.change());
        } else if group.is_faster(family, options) {
            report.improvements.push(group.change());
        } else {
            report.unchanged.push(group.change());
        }
    }
    Ok(report)
}

fn match_groups<'a>(
    timings: &'a [BTreeMap<Key, Timing>; 2],
    min_records: u64,
) -> (Vec<Match<'a>>, Vec<UnmatchedGroup>) {
    let (mut matches, mut unmatched) = (Vec::new(), Vec::new());
    for &key in BTreeSet::from_iter(timings.iter().flat_map(BTreeMap::keys)) {
        match timings.each_ref().map(|run| run.get(&key)) {
            [Some(base), Some(new)] if base.count.min(new.count) >= min_records => {
                matches.push(Match { key, base, new })
            }
            [base, new] => unmatched.push(UnmatchedGroup {
                op: key.op.to_owned(),
                size: key.size,
                max_size: key.max_size,
                n_ranks: key.n_ranks,
                nnodes: key.nnodes,
                base_count: base.map_or(0, |timing| timing.count),
                new_count: new.map_or(0, |timing| timing.count),
            }),
        }
    }
    (matches, unmatched)
}

/// Many sizes that each cost little can cost much together.
fn family_costs<'a>(matches: &[Match<'a>]) -> BTreeMap<(&'a str, u64, u64), Costs> {
    let mut families: BTreeMap<_, Costs> = BTreeMap::new();
    for group in matches {
        let (family, own) = (
            families.entry(group.key.family()).or_default(),
            group.costs(),
        );
        family.overall += own.overall;
        family.slowest += own.slowest;
    }
    families
}

impl Match<'_> {
    fn costs(&self) -> Costs {
        let slowest = self.base.slowest.as_ref().zip(self.new.slowest.as_ref());
        Costs {
            overall: (self.new.mean_us - self.base.mean_us) * self.new.share_per_us,
            slowest: slowest.map_or(0.0, |(base, new)| {
                (new.time_us - base.time_us) * new.share_per_us
            }),
        }
    }

    fn slowest_us(&self) -> Option<(f64, f64)> {
        Some((
            self.base.slowest.as_ref()?.time_us,
            self.new.slowest.as_ref()?.time_us,
        ))
    }

    fn is_slower(&self, family: Costs, options: &CompareOptions) -> bool {
        let own = self.costs();
        let has_slower_link = self
            .slowest_us()
            .is_some_and(|(base_us, new_us)| options.exceeds(new_us, base_us));
        // The median does not move if fewer than half of the records got slower.
        let costs_much =
            own.overall > options.threshold && options.exceeds(self.new.mean_us, self.base.mean_us);
        let share = own.overall.max(family.overall);
        costs_much
            || outlasts(self.new, self.base, share, options)
            || (has_slower_link && own.slowest.max(family.slowest) >= options.least_share(true))
    }

    fn is_faster(&self, family: Costs, options: &CompareOptions) -> bool {
        outlasts(
            self.base,
            self.new,
            -self.costs().overall.min(family.overall),
            options,
        )
    }

    fn change(&self) -> GroupChange {
        let (Match { key, base, new }, costs) = (self, self.costs());
        let hosts = new.slowest.iter().flat_map(|slowest| &slowest.hosts);
        let share = if costs.slowest > 0.0 {
            costs.slowest.max(costs.overall)
        } else {
            costs.overall
        };
        GroupChange {
            op: key.op.to_owned(),
            size: key.size,
            max_size: key.max_size,
            n_ranks: key.n_ranks,
            nnodes: key.nnodes,
            ratio: new.median_us / base.median_us,
            transfer_ratio: new
                .transfer_us
                .zip(base.transfer_us)
                .map(|(new_us, base_us)| new_us / base_us),
            slowest_ratio: self.slowest_us().map(|(base_us, new_us)| new_us / base_us),
            slowest_hosts: hosts.map(|&host| host.to_owned()).collect(),
            run_share: share.clamp(-1.0, 1.0),
            base_us: base.median_us,
            new_us: new.median_us,
        }
    }
}

/// Whether the median of `one` exceeds that of `other`, and `share` of the run is enough for that.
fn outlasts(one: &Timing, other: &Timing, share: f64, options: &CompareOptions) -> bool {
    let transfers = one.transfer_us.zip(other.transfer_us);
    let is_in_transfers =
        transfers.is_some_and(|(one_us, other_us)| options.exceeds(one_us, other_us));
    options.exceeds(one.median_us, other.median_us)
        && share.max(0.0) >= options.least_share(is_in_transfers)
}
