//! Who makes the others wait.
//!
//! A collective ends at nearly the same moment on all ranks, so the rank that arrives last logs the
//! *shortest* time. A slow link lengthens even that shortest time.

mod blame;
mod links;
mod options;
mod report;
mod waits;

use std::collections::BTreeMap;

use core_tensor::Error;
use rayon::prelude::*;

pub use self::options::StragglersOptions;
pub use self::report::{LateRank, SlowCommunicator, StragglersReport, Unjudged};
#[cfg(feature = "html")]
pub(crate) use self::waits::for_each_wait;
use self::waits::{JudgedRank, Waits};
use crate::Job;
use crate::model::Comm;

/// What one communicator's instances show.
struct Evidence<'a> {
    comm: Comm<'a>,
    /// Empty, or two or more, by rank.
    ranks: Vec<JudgedRank<'a>>,
    /// The median shortest time of complete instances, by operation and size.
    transfers: BTreeMap<(&'a str, u64), links::Transfer>,
}

impl Job {
    /// Finds the processes that arrive late, and the communicators whose links are slow.
    ///
    /// It uses `AllReduce`, `AllGather` and `ReduceScatter` records that the GPU timed, and never
    /// compares the clocks of two hosts. It cannot see over half of a communicator being late, nor
    /// a slow link in a communicator that has no sibling of the same shape.
    ///
    /// # Errors
    /// [`NotFound`](crate::ErrorKind::NotFound) if there is not enough data to judge anything, and
    /// [`InvalidArgument`](crate::ErrorKind::InvalidArgument) for an impossible option.
    pub fn stragglers(&self, options: &StragglersOptions) -> crate::Result<StragglersReport> {
        options.check()?;
        self.require_records()?;
        let gather = |&comm| Waits::of(comm).into_evidence(options);
        let evidence: Vec<_> = self.comms().par_iter().map(gather).collect();
        let links = links::compare(&evidence, options);

        let judged_ranks: usize = evidence.iter().map(|comm| comm.ranks.len()).sum();
        if judged_ranks == 0 && links.compared.is_empty() {
            return Err(Error::not_found(format_args!(
                "not enough data: no communicator has two ranks that each share {} or more \
                 instances of AllReduce, AllGather or ReduceScatter, timed by kernel_gpu, with \
                 another rank",
                options.min_instances
            ))
            .into());
        }
        let blame = blame::assign(self, &evidence, &links.slow);
        let late: Vec<_> = evidence.iter().flat_map(Evidence::late_ranks).collect();
        let unjudged = |comm: &Evidence| comm.unjudged(links.compared.contains(comm.comm.id()));
        Ok(StragglersReport {
            passed: late.is_empty() && links.slow.is_empty(),
            stragglers: blame.stragglers,
            delayed: blame.delayed,
            hosts: blame.hosts,
            late,
            judged_ranks: judged_ranks as u64,
            compared_communicators: links.compared.len() as u64,
            unjudged: evidence.iter().filter_map(unjudged).collect(),
            slow_communicators: links.slow,
            losses: self.losses(),
        })
    }
}

impl Evidence<'_> {
    fn late_ranks(&self) -> impl Iterator<Item = LateRank> {
        self.ranks
            .iter()
            .filter(|rank| rank.is_late)
            .map(|rank| LateRank {
                comm: self.comm.id().to_owned(),
                comm_name: self.comm.name().map(str::to_owned),
                rank: rank.origin.rank,
                process: rank.origin.process.clone(),
                score: rank.score,
                standard_error: rank.standard_error,
                lateness_us: rank.lateness_us,
                instances: rank.instances,
            })
    }

    fn unjudged(&self, link_compared: bool) -> Option<Unjudged> {
        let (judged_ranks, n_ranks) = (self.ranks.len() as u64, self.comm.widest().n_ranks);
        (judged_ranks < n_ranks || !link_compared).then(|| Unjudged {
            comm: self.comm.id().to_owned(),
            comm_name: self.comm.name().map(str::to_owned),
            n_ranks,
            judged_ranks,
            link_compared,
        })
    }
}
