//! Tells the cause from its victims.
//!
//! Whoever waits in one communicator is late for the next, so lateness alone proves nothing. A
//! straggler is late *and* spends less time in all operations than its neighbours do.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::charges::Charge;
use super::culprits::{Episode, Straggler};
use super::evidence::Evidence;
use super::observations::LateRank;
use super::options::StragglersOptions;
use super::totals::Totals;
use crate::analyse::roster::Roster;
use crate::model::{Period, Process};

/// A part that is this large counts as the whole.
const NEARLY_ALL: f64 = 0.9;

pub(super) struct Blame {
    /// By host and pid.
    pub(super) stragglers: Vec<Straggler>,
    pub(super) delayed: Vec<Process>,
    pub(super) hosts: Vec<String>,
    /// By communicator and rank.
    pub(super) late: Vec<LateRank>,
}

pub(super) fn assign(evidence: &[Evidence], totals: &Totals, options: &StragglersOptions) -> Blame {
    let charges: Vec<_> = evidence
        .par_iter()
        .flat_map_iter(|comm| Charge::all_in(comm, totals, options))
        .collect();
    let mut by_process: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for charge in &charges {
        by_process.entry(charge.process()).or_default().push(charge);
    }
    let judge = |(&process, charges): (&_, &Vec<_>)| {
        Some((process, judge(process, charges, totals, options)?))
    };
    let mut stragglers: BTreeMap<_, _> = by_process.iter().filter_map(judge).collect();

    let blocked = blocked_shares(&charges, &stragglers);
    stragglers.retain(|process, one| !inherits_lag(&by_process[process], one, &blocked));

    let is_delayed = |&(process, charges): &(&&Process, &Vec<&Charge>)| {
        !stragglers.contains_key(process) && was_held_up(charges, totals.get(process).span_us)
    };
    let late_rank = |charge: &Charge| charge.late_rank(stragglers.contains_key(charge.process()));
    Blame {
        delayed: by_process
            .iter()
            .filter(is_delayed)
            .map(|(&process, _)| process.clone())
            .collect(),
        hosts: whole_hosts(totals.roster, &stragglers),
        late: charges.iter().filter_map(late_rank).collect(),
        stragglers: stragglers.into_values().collect(),
    }
}

/// For each communicator, the greatest waiting share of a straggler that it waits for.
fn blocked_shares<'a>(
    charges: &[Charge<'a>],
    stragglers: &BTreeMap<&Process, Straggler>,
) -> BTreeMap<&'a str, f64> {
    let mut shares = BTreeMap::new();
    for charge in charges.iter().filter(|charge| charge.weighs()) {
        if let Some(straggler) = stragglers.get(charge.process()) {
            let share = shares.entry(charge.evidence.comm.id()).or_insert(0.0);
            *share = straggler.waiting_share.max(*share);
        }
    }
    shares
}

/// Whoever waits for a straggler close by takes on its lag. Collectives that reach further and
/// overlap with computing count that lag many times over, so they cannot convict such a process.
fn inherits_lag(charges: &[&Charge], accused: &Straggler, blocked: &BTreeMap<&str, f64>) -> bool {
    let nodes = |charge: &Charge| charge.evidence.comm.widest().nnodes;
    let waits_for_another = |charge: &Charge| {
        let share = blocked.get(charge.evidence.comm.id());
        !charge.weighs() && share.is_some_and(|&share| share >= accused.waiting_share / 2.0)
    };
    let waiting = charges.iter().filter(|charge| waits_for_another(charge));
    let Some(nearest) = waiting.map(|charge| nodes(charge)).min() else {
        return false;
    };
    let may_overlap =
        |charge: &Charge| charge.evidence.overlap.is_present() || charge.rank.lag_persists;
    let mut weighty = charges.iter().filter(|charge| charge.weighs());
    weighty.all(|charge| nodes(charge) > nearest && may_overlap(charge))
}

fn judge(
    process: &Process,
    charges: &[&Charge],
    totals: &Totals,
    options: &StragglersOptions,
) -> Option<Straggler> {
    let (span_us, run) = (
        totals.get(process).span_us,
        totals.roster.member(process).period,
    );
    let share = greatest_share(charges);
    let is_steady = charges.iter().any(|charge| charge.matters)
        && charges
            .iter()
            .any(|charge| charge.is_late || charge.has_peaks);

    let mut episodes = distinct_episodes(charges);
    let episodes_us: f64 = episodes.iter().map(Episode::waiting_us).sum();
    let has_episodes = !episodes.is_empty() && options.episodes_matter(episodes_us, span_us);
    if !is_steady && !has_episodes {
        return None;
    }
    let waiting_share = if is_steady {
        share
    } else {
        episodes_us / span_us
    };

    // Episodes tell when it happened only if they hold most of the waiting in part of the run.
    let length_us: f64 = episodes
        .iter()
        .map(|episode| episode.period.length_us())
        .sum();
    if episodes_us < waiting_share * span_us / 2.0 || length_us > NEARLY_ALL * run.length_us() {
        episodes.clear();
    }
    let periods = episodes.iter().map(Episode::period);
    Some(Straggler {
        process: process.clone(),
        waiting_share: waiting_share.min(1.0),
        period: periods
            .reduce(Period::union)
            .or_else(|| period_of_lateness(charges))
            .unwrap_or(run),
        episodes,
    })
}

/// When a process was late, if its bursts hold nearly all of that in the communicator where it is
/// late the most. This finds the onset of a fault that is too mild for an episode.
fn period_of_lateness(charges: &[&Charge]) -> Option<Period> {
    let ranks = charges.iter().map(|charge| charge.rank);
    let rank = ranks.max_by(|a, b| a.whole_run.total_us.total_cmp(&b.whole_run.total_us))?;
    let bursts_us: f64 = rank.bursts.iter().map(|burst| burst.total_us).sum();
    let period = rank
        .bursts
        .iter()
        .map(|burst| burst.period)
        .reduce(Period::union);
    period.filter(|_| bursts_us >= NEARLY_ALL * rank.whole_run.total_us)
}

fn greatest_share(charges: &[&Charge]) -> f64 {
    charges
        .iter()
        .map(|charge| charge.share)
        .fold(0.0, f64::max)
}

/// Several collectives see the same episode. Of those that overlap, this keeps the weightiest.
fn distinct_episodes(charges: &[&Charge]) -> Vec<Episode> {
    let mut all: Vec<_> = charges
        .iter()
        .flat_map(|charge| &charge.episodes)
        .map(|&(episode, _)| episode)
        .collect();
    all.sort_by(|a, b| b.waiting_us().total_cmp(&a.waiting_us()));
    let mut by_start: BTreeMap<u64, Episode> = BTreeMap::new();
    for episode in all {
        let Period { start_us, end_us } = episode.period;
        let previous = by_start.range(..end_us).next_back();
        if previous.is_none_or(|(_, previous)| previous.period.end_us <= start_us) {
            by_start.entry(start_us).or_insert(episode);
        }
    }
    by_start.into_values().collect()
}

/// Whether a process is late by much more than it computes longer.
fn was_held_up(charges: &[&Charge], span_us: f64) -> bool {
    let late = charges.iter().filter(|charge| charge.is_late);
    let late_us: f64 = late.map(|charge| charge.rank.whole_run.total_us).sum();
    late_us > 2.0 * greatest_share(charges) * span_us
}

/// The hosts whose processes are all stragglers. Those of another attempt do not count.
fn whole_hosts(roster: &Roster, stragglers: &BTreeMap<&Process, Straggler>) -> Vec<String> {
    let mut is_whole = BTreeMap::new();
    for member in &roster.members {
        let on_host = is_whole.entry((&member.process.host, member.component));
        *on_host.or_insert(true) &= stragglers.contains_key(member.process);
    }
    is_whole.retain(|_, is_whole| *is_whole);
    let mut hosts: Vec<_> = is_whole.into_keys().map(|(host, _)| host.clone()).collect();
    hosts.dedup();
    hosts
}
