//! What one communicator says against each of its ranks.

use super::culprits::Episode;
use super::evidence::{Evidence, JudgedRank};
use super::lateness::Lateness;
use super::observations::LateRank;
use super::options::StragglersOptions;
use super::totals::Totals;
use crate::analyse::statistics::Sorted;
use crate::model::{Period, Process};

/// An episode is checked against about this many other ranks at most, which keeps the work linear.
const MAX_WITNESSES: usize = 32;

pub(super) struct Charge<'a> {
    pub(super) evidence: &'a Evidence<'a>,
    pub(super) rank: &'a JudgedRank<'a>,
    /// How much less of the run its process spends in operations than the other members.
    pub(super) share: f64,
    /// Whether that share is enough to matter.
    pub(super) matters: bool,
    /// Whether it is late over the whole run.
    pub(super) is_late: bool,
    /// Whether it is very late time and again.
    pub(super) has_peaks: bool,
    /// The bursts in which its process also spends much less time in operations.
    pub(super) episodes: Vec<(Episode, &'a Lateness)>,
}

impl<'a> Charge<'a> {
    pub(super) fn all_in(
        evidence: &'a Evidence,
        totals: &Totals,
        options: &StragglersOptions,
    ) -> Vec<Self> {
        let busy_share = |rank: &JudgedRank| {
            let total = totals.get(&rank.origin.process);
            total.busy_share() + total.stage_share
        };
        let shares = Sorted::new(evidence.ranks.iter().map(busy_share));
        let min_share = options.min_share * evidence.overlap.inflation();
        let min_episode_share = options.min_episode_share().max(2.0 * min_share);
        let is_late = |lateness: &Lateness| lateness.is_late(evidence.typical, options);
        // One pause echoes through several collectives that overlap, and is still no episode.
        let min_instances = options.min_episode_instances() as f64 * evidence.overlap.echoes();
        let is_often_late = |lateness: &Lateness| {
            lateness.relative.count as f64 >= min_instances && is_late(lateness)
        };

        let charge = |rank: &'a JudgedRank| {
            let confirmed = |burst: &'a Lateness| {
                let waiting_share = share_in(burst.period, rank, evidence, totals)?.min(1.0);
                let episode = Episode {
                    period: burst.period,
                    waiting_share,
                };
                (waiting_share >= min_episode_share).then_some((episode, burst))
            };
            let own = busy_share(rank);
            let share = shares.median_without(own).unwrap_or(own) - own;
            let late_bursts = rank.bursts.iter().filter(|burst| is_often_late(burst));
            Self {
                evidence,
                rank,
                share,
                matters: share > 0.0 && share >= min_share,
                is_late: is_late(&rank.whole_run),
                has_peaks: is_often_late(&rank.peaks),
                episodes: late_bursts.filter_map(confirmed).collect(),
            }
        };
        evidence.ranks.iter().map(charge).collect()
    }

    pub(super) fn process(&self) -> &'a Process {
        &self.rank.origin.process
    }

    /// Whether this communicator waits for the process, over the run or in an episode.
    pub(super) fn weighs(&self) -> bool {
        self.matters || !self.episodes.is_empty()
    }

    /// The evidence of the whole run. Against a straggler, that of a part will do.
    pub(super) fn late_rank(&self, is_straggler: bool) -> Option<LateRank> {
        let lateness = if self.is_late {
            &self.rank.whole_run
        } else if is_straggler {
            let bursts = self.episodes.iter().map(|&(_, burst)| burst);
            let weightiest = bursts.max_by(|a, b| a.total_us.total_cmp(&b.total_us));
            weightiest.or(self.has_peaks.then_some(&self.rank.peaks))?
        } else {
            return None;
        };
        let comm = self.evidence.comm;
        Some(LateRank {
            comm: comm.id().to_owned(),
            comm_name: comm.name().map(str::to_owned),
            rank: self.rank.origin.rank,
            process: self.process().clone(),
            score: lateness.relative.mean - self.evidence.typical,
            standard_error: lateness.relative.standard_error(),
            lateness_us: lateness.mean_us(),
            instances: lateness.relative.count,
            period: lateness.period,
        })
    }
}

/// How much less of `period`, which is by its own clock, a rank's process spends in operations than
/// the other members do.
fn share_in(
    period: Period,
    rank: &JudgedRank,
    evidence: &Evidence,
    totals: &Totals,
) -> Option<f64> {
    let busy_share = |member: &JudgedRank| {
        let offset_us = member.clock_offset_us.mean - rank.clock_offset_us.mean;
        let total = totals.get(&member.origin.process);
        Some(total.ledger.busy_share_in(period.shifted(offset_us))? + total.stage_share)
    };
    // An odd step does not pick the same GPU of every host.
    let step = (evidence.ranks.len() / MAX_WITNESSES) | 1;
    let witnesses = evidence.ranks.iter().step_by(step);
    let others = witnesses
        .filter(|other| other.origin.rank != rank.origin.rank && other.clock_offset_us.count > 0);
    Some(Sorted::new(others.filter_map(busy_share)).median()? - busy_share(rank)?)
}
