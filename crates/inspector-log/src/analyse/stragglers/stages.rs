//! Finds the stages of a pipeline that compute for longer than the others.

use std::collections::{BTreeMap, BTreeSet};

use super::culprits::SlowStage;
use super::options::StragglersOptions;
use super::totals::Totals;
use crate::analyse::statistics::Sorted;
use crate::model::{Comm, Process};

#[derive(Default)]
pub(super) struct Stages {
    /// By rank.
    pub(super) slow: Vec<SlowStage>,
    /// The number of pipeline communicators whose ranks were compared.
    pub(super) pipelines: u64,
}

/// One process of a stage.
struct Holder<'a> {
    process: &'a Process,
    /// How much less of the run it spends in operations than the other stages of its pipeline.
    share: f64,
    /// How much of that can come from where in a step the logs begin and end.
    margin: f64,
}

/// Also notes in `totals` what each process owes to its stage.
pub(super) fn compare(
    pipelines: &[Comm],
    totals: &mut Totals,
    options: &StragglersOptions,
) -> Stages {
    let mut stages = Stages::default();
    let mut holders: BTreeMap<_, Vec<Holder>> = BTreeMap::new();
    for &comm in pipelines {
        let records: usize = comm.p2p().iter().map(|series| series.samples.len()).sum();
        if records as u64 / comm.widest().n_ranks < options.min_instances {
            continue;
        }
        let ranks: BTreeMap<_, _> = comm
            .origins()
            .map(|origin| (origin.rank, &origin.process))
            .collect();
        let all = || ranks.values().map(|process| totals.get(process));
        let shares = Sorted::new(all().map(|total| total.busy_share()));
        let margin = all()
            .map(|total| total.ledger.longest_us / total.span_us)
            .fold(0.0, f64::max);
        for (&rank, &process) in &ranks {
            let own = totals.get(process).busy_share();
            let share = shares.median_without(own).unwrap_or(own) - own;
            let stage = (
                rank,
                comm.widest().n_ranks,
                totals.roster.member(process).component,
            );
            holders.entry(stage).or_default().push(Holder {
                process,
                share,
                margin,
            });
        }
        stages.pipelines += 1;
    }

    for ((rank, ..), holders) in holders {
        let shares = Sorted::new(holders.iter().map(|holder| holder.share));
        let sure_shares = Sorted::new(holders.iter().map(|holder| holder.share - holder.margin));
        // One slow host raises the median too, but not the shares of nearly all the processes.
        let is_uniform = sure_shares.percentile(5.0) >= Some(options.min_share / 2.0);
        let Some(share) = shares.median().filter(|&share| is_uniform && share > 0.0) else {
            continue;
        };
        for holder in &holders {
            totals.get_mut(holder.process).stage_share = share;
        }
        if share >= options.min_share {
            let hosts: BTreeSet<_> = holders.iter().map(|holder| &holder.process.host).collect();
            stages.slow.push(SlowStage {
                rank,
                waiting_share: share.min(1.0),
                hosts: hosts.into_iter().cloned().collect(),
                period: totals.roster.member(holders[0].process).period,
            });
        }
    }
    stages
}
