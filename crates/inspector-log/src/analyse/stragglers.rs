//! Who makes the others wait.
//!
//! [`gather`] goes through the instances of each communicator once, for late ranks and for the
//! times of transfers. [`totals`] adds up each process's time in all operations. From these,
//! [`stages`] and [`blame`] find what computes slowly, and [`links`] and [`hops`] what transfers
//! slowly.

mod barriers;
mod blame;
mod charges;
mod culprits;
mod evidence;
mod findings;
mod gather;
mod hops;
mod lateness;
mod ledger;
mod links;
mod observations;
mod options;
mod overlap;
mod p2p;
mod report;
mod stages;
mod stretches;
mod totals;
mod warnings;

use core_tensor::{Error, Result};
use rayon::prelude::*;

#[cfg(feature = "html")]
pub(crate) use self::barriers::for_each_wait;
pub use self::culprits::{Episode, SlowLink, SlowStage, Straggler};
use self::evidence::{Coverage, Evidence};
pub use self::findings::Finding;
pub use self::observations::{LateRank, SlowCommunicator, Unjudged};
pub use self::options::StragglersOptions;
pub use self::report::StragglersReport;
use self::totals::Totals;
use super::roster::Roster;
use crate::Job;

/// Logs are a sample if they hold less than this share of the records that are known of.
const MIN_FULL_COVERAGE: f64 = 0.98;

impl Job {
    /// Finds the processes, links and pipeline stages that slow the job down, and tells how much
    /// and when.
    ///
    /// A straggler arrives late at `AllReduce`, `AllGather` or `ReduceScatter`, and spends less
    /// time in all operations than its neighbours, because it never waits. That needs all of a
    /// process's records: a job that was read with a filter on operations, communicators or sizes
    /// can make a victim look like a straggler. Only times from the GPU are used.
    ///
    /// It cannot see over half of a communicator being slow, nor a link that is slow throughout the
    /// run in a communicator that has no sibling of the same shape.
    ///
    /// ```
    /// use inspector_log::{Job, RecordBuilder, Result, StragglersOptions};
    ///
    /// // In each step of 5 ms, three ranks wait 600 µs for rank 2.
    /// let record = |sn, rank| {
    ///     RecordBuilder::new("AllReduce")
    ///         .comm("0x1f", 4, 1)
    ///         .rank(rank)
    ///         .process("node-a", 4100 + rank)
    ///         .sn(sn)
    ///         .timestamp_us(1_780_000_000_000_000 + sn * 5000)
    ///         .time_us(if rank == 2 { 400 } else { 1000 })
    ///         .build()
    /// };
    /// let records = (0..30).flat_map(|sn| (0..4).map(move |rank| record(sn, rank)));
    /// let job: Job = records.collect::<Result<_>>()?;
    ///
    /// let findings = job.stragglers(&StragglersOptions::new())?.findings();
    /// let text = findings[0].to_string();
    /// assert!(text.contains("wait up to 12.0% of the run for node-a pid 4102"));
    /// # Ok::<(), inspector_log::Error>(())
    /// ```
    ///
    /// # Errors
    /// Fails with [`NotFound`](crate::ErrorKind::NotFound) if there is not enough data to judge
    /// anything, or if nothing was found but most collectives were replays of a CUDA graph that
    /// could not be matched. Fails with [`InvalidArgument`](crate::ErrorKind::InvalidArgument) if
    /// an option is out of range.
    pub fn stragglers(&self, options: &StragglersOptions) -> crate::Result<StragglersReport> {
        Ok(self.stragglers_if_possible(options)??)
    }

    /// The search for stragglers, or the reason why the logs do not allow one.
    pub(crate) fn stragglers_if_possible(
        &self,
        options: &StragglersOptions,
    ) -> Result<Result<StragglersReport>> {
        options.check()?;
        self.require_records()?;
        Ok(search(self, options))
    }
}

/// Fails only for lack of data.
fn search(job: &Job, options: &StragglersOptions) -> Result<StragglersReport> {
    let (comms, roster, replays) = (job.comms(), Roster::of(job), job.replays());
    let evidence: Vec<_> = comms
        .par_iter()
        .map(|&comm| Evidence::of(comm, replays, options))
        .collect();
    let coverage = evidence
        .iter()
        .map(|comm| comm.coverage)
        .fold(Coverage::default(), Coverage::plus);

    let pipelines: Vec<_> = comms
        .iter()
        .copied()
        .filter(|&comm| p2p::is_pipeline(comm))
        .collect();
    let mut totals = Totals::of(&roster, &pipelines, is_sampled(job, coverage));
    let stages = stages::compare(&pipelines, &mut totals, options);
    let mut blame = blame::assign(&evidence, &totals, options);
    let mut links = links::compare(&evidence, &totals, options);
    let hops = hops::hops_in(&comms, options);
    let slow_links = hops::trace(&hops, &links.slow, &totals, options);
    let has_slow_link = |process: &_| {
        slow_links
            .binary_search_by_key(&process, |link| link.process())
            .is_ok()
    };
    blame.delayed.retain(|process| !has_slow_link(process));

    let unjudged = |comm: &Evidence| unjudged(comm, links.compared.contains(comm.comm.id()));
    let unjudged = evidence.iter().filter_map(unjudged).collect();
    links.compared.extend(hops.iter().map(|hop| hop.comm.id()));
    let mut slow_communicators = hops::slow_hops(&hops, &totals, options);
    slow_communicators.extend(links.slow.into_iter().map(|slow| slow.finding));
    slow_communicators.sort_by(|a, b| (&a.comm, &a.op, a.size).cmp(&(&b.comm, &b.op, b.size)));

    let has_stragglers = !blame.stragglers.is_empty();
    let passed = !has_stragglers && slow_communicators.is_empty() && stages.slow.is_empty();
    let judged_ranks = evidence.iter().map(|comm| comm.ranks.len() as u64).sum();
    if passed {
        let judged_anything =
            judged_ranks > 0 || !links.compared.is_empty() || stages.pipelines > 0;
        require_enough_data(judged_anything, coverage, options)?;
    }
    Ok(StragglersReport {
        passed,
        stragglers: blame
            .stragglers
            .iter()
            .map(|one| one.process().clone())
            .collect(),
        straggler_details: blame.stragglers,
        delayed: if passed { Vec::new() } else { blame.delayed },
        hosts: blame.hosts,
        late: blame.late,
        slow_communicators,
        slow_links,
        slow_stages: stages.slow,
        judged_ranks,
        compared_communicators: links.compared.len() as u64,
        unjudged,
        warnings: warnings::about(job, &comms, &roster, coverage, has_stragglers),
        losses: job.losses(),
    })
}

/// Whether gaps in the sequence numbers are lost records. Otherwise they are small messages, which
/// the plugin leaves out and which take no time to speak of.
fn is_sampled(job: &Job, coverage: Coverage) -> bool {
    let lacks_many = |held: u64, all: u64| (held as f64) < MIN_FULL_COVERAGE * all as f64;
    let written = job.records().saturating_add(job.losses().dropped_records());
    !job.has_comm_names()
        || lacks_many(coverage.matched, coverage.expected)
        || lacks_many(job.records(), written)
}

/// A check that saw little of the job does not pass.
fn require_enough_data(
    judged_anything: bool,
    coverage: Coverage,
    options: &StragglersOptions,
) -> Result<()> {
    let reason = match warnings::unmatched_replays(coverage) {
        Some(replays) if coverage.repeated > coverage.matched => replays,
        _ if judged_anything => return Ok(()),
        _ => format!(
            "no communicator has two ranks that each share {} or more instances of AllReduce, \
             AllGather or ReduceScatter, timed by kernel_gpu, with another rank",
            options.min_instances
        ),
    };
    Err(Error::not_found(format_args!("not enough data: {reason}")))
}

fn unjudged(evidence: &Evidence, link_compared: bool) -> Option<Unjudged> {
    let comm = evidence.comm;
    let (judged_ranks, n_ranks) = (evidence.ranks.len() as u64, comm.widest().n_ranks);
    // More records would not help where there is no collective, or nobody to wait for.
    let could_be_judged = n_ranks > 1 && comm.collectives().next().is_some();
    (could_be_judged && (judged_ranks < n_ranks || !link_compared)).then(|| Unjudged {
        comm: comm.id().to_owned(),
        comm_name: comm.name().map(str::to_owned),
        n_ranks,
        judged_ranks,
        link_compared,
    })
}
