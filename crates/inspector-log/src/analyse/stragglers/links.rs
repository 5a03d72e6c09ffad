//! Finds the communicators whose collectives transfer slowly.
//!
//! A slow link lengthens even the shortest time of an instance. Throughout a run that shows beside
//! a sibling, a communicator of the same shape. For part of a run it shows beside the rest.

use std::collections::{BTreeMap, BTreeSet};

use super::evidence::{Evidence, Transfers};
use super::observations::SlowCommunicator;
use super::options::StragglersOptions;
use super::stretches::stretches;
use super::totals::Totals;
use crate::analyse::statistics::Sorted;
use crate::model::{Comm, Period};

/// An episode has fewer instances than a run, so its ratio must be this much higher.
const EPISODE_MARGIN: f64 = 1.2;

/// The score of one instance, for or against. Six in a row at the usual speed end an episode.
const INSTANCE_SCORE: f64 = 0.19;

#[derive(Default)]
pub(super) struct Links<'a> {
    pub(super) slow: Vec<Slowdown<'a>>,
    /// The ids of the communicators that have a sibling.
    pub(super) compared: BTreeSet<&'a str>,
}

pub(super) struct Slowdown<'a> {
    pub(super) comm: Comm<'a>,
    /// A period in all of which the link was slow.
    pub(super) worst: Period,
    pub(super) finding: SlowCommunicator,
}

/// The transfers of one operation and size in one communicator.
struct Traffic<'a> {
    comm: Comm<'a>,
    op: &'a str,
    size: u64,
    transfers: &'a Transfers,
    median_us: f64,
    lower_quartile_us: f64,
    span_us: f64,
}

pub(super) fn compare<'a>(
    evidence: &'a [Evidence<'a>],
    totals: &Totals,
    options: &StragglersOptions,
) -> Links<'a> {
    let mut families: BTreeMap<_, Vec<Traffic>> = BTreeMap::new();
    for Evidence {
        comm, transfers, ..
    } in evidence
    {
        let widest = comm.widest();
        for (&(op, size), transfers) in transfers {
            if transfers.instances.len() as u64 >= options.min_instances {
                let times = Sorted::new(transfers.instances.iter().map(|&(_, time_us)| time_us));
                let family = families.entry((op, size, widest.n_ranks, widest.nnodes));
                family.or_default().push(Traffic {
                    comm: *comm,
                    op,
                    size,
                    transfers,
                    median_us: times.median().unwrap_or(0.0),
                    lower_quartile_us: times.percentile(25.0).unwrap_or(0.0),
                    span_us: totals.get(&widest.process).span_us,
                });
            }
        }
    }

    let mut links = Links::default();
    for family in families.into_values() {
        let medians = Sorted::new(family.iter().map(|traffic| traffic.median_us));
        for traffic in family {
            let siblings_us = medians.median_without(traffic.median_us);
            links
                .compared
                .extend(siblings_us.map(|_| traffic.comm.id()));
            let slowdown = traffic
                .episodes(options)
                .or_else(|| traffic.steady(siblings_us?, options));
            links.slow.extend(slowdown);
        }
    }

    // One link slows all operations and sizes of its communicator, so their costs add up.
    let mut costs: BTreeMap<_, f64> = BTreeMap::new();
    for slow in &links.slow {
        *costs.entry(slow.comm.id()).or_default() += slow.finding.waiting_share;
    }
    links.slow.retain(|slow| {
        slow.finding.is_episode || costs[slow.comm.id()] >= options.min_link_share()
    });
    links
}

impl<'a> Traffic<'a> {
    fn steady(&self, siblings_us: f64, options: &StragglersOptions) -> Option<Slowdown<'a>> {
        let is_slow = self.median_us >= options.slow_ratio * siblings_us
            && self.median_us - siblings_us >= options.min_slowdown_us;
        is_slow.then(|| self.slowdown(&[&self.transfers.instances], siblings_us, false))
    }

    fn episodes(&self, options: &StragglersOptions) -> Option<Slowdown<'a>> {
        let (instances, usual_us) = (&self.transfers.instances, self.lower_quartile_us);
        let slow_us = (EPISODE_MARGIN * options.slow_ratio * usual_us)
            .max(usual_us + options.min_slowdown_us);
        let score = |&(_, time_us): &(u64, f64)| INSTANCE_SCORE.copysign(time_us - slow_us);

        let found = stretches(instances.iter().map(score));
        let mut episodes: Vec<_> = found
            .into_iter()
            .map(|stretch| &instances[stretch])
            .collect();
        episodes.retain(|episode| {
            episode.len() as u64 >= (options.min_instances / 2).max(2)
                && options.episodes_matter(
                    self.cost_us(episode.len(), median_time(&[episode]) - usual_us),
                    self.span_us,
                )
        });
        episodes.sort_by_key(|episode| std::cmp::Reverse(episode.len()));
        (!episodes.is_empty()).then(|| self.slowdown(&episodes, usual_us, true))
    }

    fn cost_us(&self, instances: usize, excess_us: f64) -> f64 {
        excess_us * instances as f64 * self.transfers.weight
    }

    /// `parts` are the slow instances, the longest stretch first.
    fn slowdown(&self, parts: &[&[(u64, f64)]], usual_us: f64, is_episode: bool) -> Slowdown<'a> {
        let period_of = |part: &[(u64, f64)]| Period::between(part[0].0, part[part.len() - 1].0);
        let worst = period_of(parts[0]);
        let (median_us, instances) = (
            median_time(parts),
            parts.iter().map(|part| part.len()).sum(),
        );
        let finding = SlowCommunicator {
            comm: self.comm.id().to_owned(),
            comm_name: self.comm.name().map(str::to_owned),
            op: self.op.to_owned(),
            size: self.size,
            ratio: median_us / usual_us,
            hosts: self.comm.hosts().into_iter().map(str::to_owned).collect(),
            median_us,
            siblings_us: usual_us,
            instances: instances as u64,
            waiting_share: (self.cost_us(instances, median_us - usual_us) / self.span_us).min(1.0),
            is_episode,
            period: parts
                .iter()
                .map(|part| period_of(part))
                .fold(worst, Period::union),
        };
        Slowdown {
            comm: self.comm,
            worst,
            finding,
        }
    }
}

fn median_time(parts: &[&[(u64, f64)]]) -> f64 {
    let times = parts.iter().copied().flatten().map(|&(_, time_us)| time_us);
    Sorted::new(times).median().unwrap_or(0.0)
}
