//! Whether a rank went missing or the job hangs.

mod activity;
mod consistency;
mod findings;
mod options;
mod presence;
mod report;

use std::collections::BTreeMap;

use rayon::prelude::*;

pub use self::activity::{LastOperation, ProcessActivity};
pub use self::findings::{Conflict, EarlyEnd, MissingRanks, SizeMismatch};
pub use self::options::RanksOptions;
use self::presence::Presence;
pub use self::report::RanksReport;
use super::MAX_LISTED;
use crate::Job;
use crate::model::Comm;

/// The most missing ranks that a report lists, since one line can claim any number of ranks.
const MAX_MISSING_LISTED: usize = 1 << 20;

impl Job {
    /// Looks for ranks without a log, logs that end early, contradictions and silence, and tells
    /// where each process stopped.
    ///
    /// Gaps in the sequence numbers are normal and are no finding. Filters that remove a host or
    /// a rank's records make it look missing.
    ///
    /// # Errors
    /// The job has no records, or an option is impossible.
    pub fn ranks(&self, options: &RanksOptions) -> crate::Result<RanksReport> {
        options.check()?;
        self.require_records()?;
        let comms = self.comms();
        let presence = |&comm| Presence::of(comm, options.min_collectives);
        let busy: Vec<_> = comms.par_iter().filter_map(presence).collect();
        let (size_mismatches, size_mismatch_count) = size_mismatches(&comms);
        let processes = activity::of(&comms);
        let newest_us = processes
            .last()
            .map_or(0, ProcessActivity::last_timestamp_us);
        let silence_s = options.silence(newest_us);

        let mut report = RanksReport {
            passed: false,
            missing: missing(&busy),
            ended_early: ended_early(&busy, options),
            conflicts: comms.iter().filter_map(consistency::conflict).collect(),
            size_mismatches,
            size_mismatch_count,
            silent: silence_s > options.max_silence,
            silence_s,
            communicators: comms.len() as u64,
            checked_communicators: busy.len() as u64,
            losses: self.losses(),
            processes,
        };
        report.passed = report.missing.is_empty()
            && report.ended_early.is_empty()
            && report.conflicts.is_empty()
            && report.size_mismatches.is_empty()
            && !report.silent;
        Ok(report)
    }
}

fn missing(comms: &[Presence]) -> Vec<MissingRanks> {
    let mut room = MAX_MISSING_LISTED;
    let within_room = |comm: &Presence| {
        comm.missing(room)
            .inspect(|found| room -= found.ranks.len())
    };
    comms.iter().filter_map(within_room).collect()
}

/// Each process once, with the communicator in which it lags most.
fn ended_early(comms: &[Presence], options: &RanksOptions) -> Vec<EarlyEnd> {
    let ends: Vec<_> = comms
        .par_iter()
        .flat_map_iter(|comm| comm.early_ends(options))
        .collect();
    let mut worst: BTreeMap<_, &EarlyEnd> = BTreeMap::new();
    for end in &ends {
        let known = worst.entry(&end.process).or_insert(end);
        if end.lag_s > known.lag_s {
            *known = end;
        }
    }
    worst.into_values().cloned().collect()
}

fn size_mismatches(comms: &[Comm]) -> (Vec<SizeMismatch>, u64) {
    let found: Vec<_> = comms.par_iter().map(consistency::size_mismatches).collect();
    let count = found.iter().map(|(_, count)| count).sum();
    let listed = found.into_iter().flat_map(|(listed, _)| listed);
    (listed.take(MAX_LISTED).collect(), count)
}
