//! Finds slow point-to-point transfers between hosts, and the process whose link they share.
//!
//! A slow collective does not say which member's link is at fault, nor a slow hop which end's.
//! A process that is in both does.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::culprits::SlowLink;
use super::links::Slowdown;
use super::observations::SlowCommunicator;
use super::options::StragglersOptions;
use super::totals::Totals;
use crate::analyse::pairs::Pair;
use crate::analyse::statistics::Sorted;
use crate::model::{Comm, Period, Process, Sample, SizeBand};

/// The traffic between two processes on different hosts.
pub(super) struct Hop<'a> {
    pub(super) comm: Comm<'a>,
    pair: Pair<'a>,
    /// The record with the highest bandwidth.
    fastest: &'a Sample,
    /// The median over the hops of the same kind of their least time for a byte.
    siblings_us_per_byte: f64,
    transfers: u64,
    bytes: f64,
}

/// The hops that have enough transfers and a sibling.
pub(super) fn hops_in<'a>(comms: &[Comm<'a>], options: &StragglersOptions) -> Vec<Hop<'a>> {
    let of_comm = |&comm| {
        Pair::all_in(comm)
            .into_iter()
            .filter_map(move |pair| Hop::of(comm, pair))
    };
    let mut hops: Vec<_> = comms.par_iter().flat_map_iter(of_comm).collect();
    hops.retain(|hop| hop.transfers >= options.min_instances);

    let mut families: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for hop in hops {
        let widest = hop.comm.widest();
        let kind = (
            widest.n_ranks,
            widest.nnodes,
            SizeBand::of(hop.fastest.size),
        );
        families.entry(kind).or_default().push(hop);
    }
    let with_siblings = |family: Vec<Hop<'a>>| {
        let paces = Sorted::new(family.iter().map(|hop| us_per_byte(hop.fastest)));
        family.into_iter().filter_map(move |hop| {
            let siblings_us_per_byte = paces.median_without(us_per_byte(hop.fastest))?;
            Some(Hop {
                siblings_us_per_byte,
                ..hop
            })
        })
    };
    families.into_values().flat_map(with_siblings).collect()
}

/// For each communicator its costliest hop that is slow throughout the run.
pub(super) fn slow_hops(
    hops: &[Hop],
    totals: &Totals,
    options: &StragglersOptions,
) -> Vec<SlowCommunicator> {
    let slow = hops.iter().filter(|hop| hop.is_slow(hop.fastest, options));
    let mut findings: Vec<_> = slow.map(|hop| hop.finding(totals)).collect();
    findings.retain(|finding| finding.waiting_share >= options.min_link_share());
    findings.sort_by(|a, b| {
        a.comm
            .cmp(&b.comm)
            .then(b.waiting_share.total_cmp(&a.waiting_share))
    });
    findings.dedup_by(|later, first| later.comm == first.comm);
    findings
}

/// The processes, by host and pid, of which every hop is slow while something else points to them
/// too: a slow collective, or a second slow hop.
pub(super) fn trace(
    hops: &[Hop],
    slowdowns: &[Slowdown],
    totals: &Totals,
    options: &StragglersOptions,
) -> Vec<SlowLink> {
    let mut hops_of: BTreeMap<&Process, Vec<&Hop>> = BTreeMap::new();
    for hop in hops {
        for end in hop.pair.ends {
            hops_of.entry(&end.process).or_default().push(hop);
        }
    }
    let slowdown_of = costliest_slowdowns(slowdowns);

    let slow_link = |(&process, hops): (&&Process, &Vec<&Hop>)| {
        let partners: BTreeSet<_> = hops.iter().map(|hop| hop.other_end(process)).collect();
        let Some(slowdown) = slowdown_of.get(process) else {
            if partners.len() < 2 || !hops.iter().all(|hop| hop.is_slow(hop.fastest, options)) {
                return None;
            }
            let findings = hops.iter().map(|hop| hop.finding(totals));
            let costliest = findings.max_by(|a, b| a.waiting_share.total_cmp(&b.waiting_share))?;
            return (costliest.waiting_share >= options.min_link_share())
                .then(|| SlowLink::new(process, &costliest));
        };
        // A lone partner in the same slow communicator could be the one at fault as well.
        let shares_slowdown = |partner| {
            slowdown_of
                .get(partner)
                .is_some_and(|other| other.comm.id() == slowdown.comm.id())
        };
        let is_ambiguous = partners.len() == 1 && partners.iter().all(shares_slowdown);
        let all_slow = hops.iter().all(|hop| hop.is_slow_during(slowdown, options));
        (all_slow && !is_ambiguous).then(|| SlowLink::new(process, &slowdown.finding))
    };
    hops_of.iter().filter_map(slow_link).collect()
}

/// For each process, the costliest slow collective between hosts that it takes part in.
fn costliest_slowdowns<'s>(slowdowns: &'s [Slowdown]) -> BTreeMap<&'s Process, &'s Slowdown<'s>> {
    let mut by_cost: Vec<_> = slowdowns
        .iter()
        .filter(|slow| slow.comm.widest().nnodes > 1)
        .collect();
    by_cost.sort_by(|a, b| b.finding.waiting_share.total_cmp(&a.finding.waiting_share));
    let (mut seen, mut costliest) = (BTreeSet::new(), BTreeMap::new());
    for slowdown in by_cost
        .into_iter()
        .filter(|slow| seen.insert(slow.comm.id()))
    {
        for origin in slowdown.comm.origins() {
            costliest.entry(&origin.process).or_insert(slowdown);
        }
    }
    costliest
}

impl<'a> Hop<'a> {
    fn of(comm: Comm<'a>, pair: Pair<'a>) -> Option<Self> {
        if !pair.crosses_hosts() {
            return None;
        }
        Some(Self {
            comm,
            fastest: fastest(pair.samples())?,
            siblings_us_per_byte: 0.0,
            transfers: pair.samples().count() as u64 / 2,
            bytes: pair.samples().map(|sample| sample.size as f64).sum::<f64>() / 2.0,
            pair,
        })
    }

    fn other_end(&self, process: &Process) -> &'a Process {
        let [one, other] = self.pair.ends.map(|end| &end.process);
        if one == process { other } else { one }
    }

    fn is_slow(&self, sample: &Sample, options: &StragglersOptions) -> bool {
        let (time_us, usual_us) = (
            sample.time_us as f64,
            self.siblings_us_per_byte * sample.size as f64,
        );
        time_us >= options.slow_ratio * usual_us && time_us - usual_us >= options.min_slowdown_us
    }

    fn is_slow_during(&self, slowdown: &Slowdown, options: &StragglersOptions) -> bool {
        if !slowdown.finding.is_episode {
            return self.is_slow(self.fastest, options);
        }
        // Only the middle half counts, since the hosts' clocks differ.
        let Period { start_us, end_us } = slowdown.worst;
        let quarter_us = (end_us - start_us) / 4;
        let middle = Period::between(start_us + quarter_us, end_us - quarter_us);
        let during = self
            .pair
            .samples()
            .filter(|sample| middle.contains(sample.timestamp_us));
        fastest(during).is_some_and(|sample| self.is_slow(sample, options))
    }

    fn finding(&self, totals: &Totals) -> SlowCommunicator {
        let process = &self.pair.ends[0].process;
        let cost_us = (us_per_byte(self.fastest) - self.siblings_us_per_byte) * self.bytes;
        SlowCommunicator {
            comm: self.comm.id().to_owned(),
            comm_name: self.comm.name().map(str::to_owned),
            op: "Send".to_owned(),
            size: self.fastest.size,
            ratio: us_per_byte(self.fastest) / self.siblings_us_per_byte,
            hosts: self.pair.hosts().into_iter().map(str::to_owned).collect(),
            median_us: self.fastest.time_us as f64,
            siblings_us: self.siblings_us_per_byte * self.fastest.size as f64,
            instances: self.transfers,
            waiting_share: (cost_us / totals.get(process).span_us).min(1.0),
            is_episode: false,
            period: totals.roster.member(process).period,
        }
    }
}

fn us_per_byte(sample: &Sample) -> f64 {
    sample.time_us as f64 / sample.size as f64
}

fn fastest<'a>(samples: impl Iterator<Item = &'a Sample>) -> Option<&'a Sample> {
    samples.min_by(|a, b| us_per_byte(a).total_cmp(&us_per_byte(b)))
}
