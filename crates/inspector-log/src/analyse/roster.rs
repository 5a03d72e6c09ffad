//! The processes of a job, and which of them ran together.
//!
//! The plugin names its folder after the Slurm job, so a restarted job leaves the logs of several
//! attempts side by side.

use std::collections::BTreeMap;

use foldhash::HashMap;
use rayon::prelude::*;

use crate::model::{Job, Period, Process, Series};

pub(crate) struct Roster<'a> {
    /// By host and pid. The analyses know a process by its place here.
    pub(crate) members: Vec<Member<'a>>,
    /// When each attempt ran, the earliest first.
    pub(crate) attempts: Vec<Period>,
    places: HashMap<&'a Process, usize>,
}

pub(crate) struct Member<'a> {
    pub(crate) process: &'a Process,
    /// In the job's order.
    pub(crate) series: Vec<&'a Series>,
    /// From its first record to its last.
    pub(crate) period: Period,
    /// The same number for all processes that are connected through communicators.
    pub(crate) component: usize,
    /// Components that overlap in time are one attempt.
    pub(crate) attempt: usize,
}

impl<'a> Roster<'a> {
    pub(crate) fn of(job: &'a Job) -> Self {
        let periods: Vec<_> = job.series().par_iter().map(Series::period).collect();
        let mut by_process = BTreeMap::new();
        for (series, period) in job.series().iter().zip(periods) {
            let process = &series.origin.process;
            let member = by_process.entry(process).or_insert(Member {
                process,
                series: Vec::new(),
                period,
                component: 0,
                attempt: 0,
            });
            member.series.push(series);
            member.period = member.period.union(period);
        }
        let mut roster = Self {
            places: by_process.keys().copied().zip(0..).collect(),
            members: by_process.into_values().collect(),
            attempts: Vec::new(),
        };
        roster.connect(job);
        roster.number_attempts();
        roster
    }

    pub(crate) fn place(&self, process: &Process) -> usize {
        self.places[process]
    }

    pub(crate) fn member(&self, process: &Process) -> &Member<'a> {
        &self.members[self.place(process)]
    }

    fn connect(&mut self, job: &Job) {
        let mut parents: Vec<_> = (0..self.members.len()).collect();
        for comm in job.comms() {
            let first = root(&mut parents, self.place(&comm.widest().process));
            for origin in comm.origins() {
                let other = root(&mut parents, self.place(&origin.process));
                parents[other] = first;
            }
        }
        for (place, member) in self.members.iter_mut().enumerate() {
            member.component = root(&mut parents, place);
        }
    }

    fn number_attempts(&mut self) {
        let mut components = BTreeMap::new();
        for member in &self.members {
            let period = components.entry(member.component).or_insert(member.period);
            *period = period.union(member.period);
        }
        let mut periods: Vec<_> = components.into_values().collect();
        periods.sort_by_key(|period| period.start_us);
        for period in periods {
            match self.attempts.last_mut() {
                Some(last) if last.contains(period.start_us) => *last = last.union(period),
                _ => self.attempts.push(period),
            }
        }
        for member in &mut self.members {
            let is_over = |attempt: &Period| attempt.end_us < member.period.start_us;
            member.attempt = self.attempts.partition_point(is_over);
        }
    }
}

/// The representative of a set, in a union-find with path halving.
fn root(parents: &mut [usize], mut place: usize) -> usize {
    while parents[place] != place {
        parents[place] = parents[parents[place]];
        place = parents[place];
    }
    place
}
