//! The ledgers of all processes, on a common scale.

use foldhash::HashMap;
use rayon::prelude::*;

use super::ledger::Ledger;
use crate::analyse::roster::Roster;
use crate::model::{Comm, Process};

pub(super) struct Totals<'a> {
    pub(super) roster: &'a Roster<'a>,
    /// In the roster's order.
    totals: Vec<Total>,
}

pub(super) struct Total {
    pub(super) ledger: Ledger,
    /// The length of the process's run, which is never 0.
    pub(super) span_us: f64,
    /// The share of the run that its pipeline stage computes longer than the others. That is not
    /// held against the process.
    pub(super) stage_share: f64,
}

impl Total {
    /// The share of the run in operations.
    pub(super) fn busy_share(&self) -> f64 {
        self.ledger.busy_us() / self.span_us
    }
}

impl<'a> Totals<'a> {
    pub(super) fn of(roster: &'a Roster<'a>, pipelines: &[Comm], is_sampled: bool) -> Self {
        let members = &roster.members;
        let ledgers: Vec<_> = members
            .par_iter()
            .map(|member| Ledger::of(member, pipelines, is_sampled))
            .collect();

        // A log of one or two dumps does not show its length, so it gets the longest nearby.
        let mut longest_us = HashMap::default();
        for (member, ledger) in members.iter().zip(&ledgers) {
            let span_us = ledger.span_us().unwrap_or(member.period.length_us());
            let longest: &mut f64 = longest_us.entry(member.component).or_insert(1.0);
            *longest = longest.max(span_us).max(ledger.busy_us());
        }
        let totals = members.iter().zip(ledgers).map(|(member, ledger)| Total {
            span_us: ledger.span_us().unwrap_or(longest_us[&member.component]),
            stage_share: 0.0,
            ledger,
        });
        Self {
            roster,
            totals: totals.collect(),
        }
    }

    pub(super) fn get(&self, process: &Process) -> &Total {
        &self.totals[self.roster.place(process)]
    }

    pub(super) fn get_mut(&mut self, process: &Process) -> &mut Total {
        &mut self.totals[self.roster.place(process)]
    }
}
