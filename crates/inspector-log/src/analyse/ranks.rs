//! Whether a rank went missing or the job hangs.

mod activity;
mod behind;
mod consistency;
mod findings;
mod options;
mod presence;
mod progress;
mod report;

use std::collections::BTreeMap;

use rayon::prelude::*;

pub use self::activity::{LastOperation, ProcessActivity};
pub use self::behind::Behind;
pub use self::findings::{Conflict, EarlyEnd, MissingRanks, SizeMismatch};
pub use self::options::RanksOptions;
use self::presence::Presence;
pub use self::report::RanksReport;
use super::MAX_LISTED;
use super::roster::Roster;
use crate::Job;
use crate::model::Comm;

/// The most missing ranks that a report lists, since one line can claim any number of ranks.
const MAX_MISSING_LISTED: usize = 1 << 20;

impl Job {
    /// Checks whether a rank is missing or the job hangs, and tells where each process stopped.
    ///
    /// It looks for ranks without a log, logs that end early, and ranks that contradict each other.
    /// With [`max_silence`](RanksOptions::max_silence) it also checks that the job is still
    /// logging.
    ///
    /// Gaps in the sequence numbers are normal and do not fail the check. A filter that removes a
    /// rank's records makes that rank look missing.
    ///
    /// ```
    /// use inspector_log::{Job, Logs, RanksOptions, ReadOptions};
    ///
    /// // This is the log of only one of the job's two hosts.
    /// let logs = Logs::open("tests/fixtures/jobs/healthy/node-a.log.gz")?;
    /// let report = Job::read(&logs, &ReadOptions::new())?.ranks(&RanksOptions::new())?;
    /// assert!(!report.passed());
    /// assert_eq!(report.missing()[0].to_string(), "dp-0 (0x12) has no record of rank 1");
    /// # Ok::<(), inspector_log::Error>(())
    /// ```
    ///
    /// # Errors
    /// Fails with [`NotFound`](crate::ErrorKind::NotFound) if the job has no records, and with
    /// [`InvalidArgument`](crate::ErrorKind::InvalidArgument) if an option is negative or not
    /// finite.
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
        let silent = silence_s > options.max_silence;
        let least_advanced = behind::least_advanced(&busy, &Roster::of(self));

        let mut report = RanksReport {
            passed: false,
            missing: missing(&busy),
            ended_early: ended_early(&busy, options),
            conflicts: comms.iter().filter_map(consistency::conflict).collect(),
            size_mismatches,
            size_mismatch_count,
            silent,
            behind: if silent {
                least_advanced.clone()
            } else {
                Vec::new()
            },
            least_advanced,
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
