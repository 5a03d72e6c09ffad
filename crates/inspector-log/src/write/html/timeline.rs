//! A time axis that the hosts of one attempt can share, although their clocks differ.

use super::axis::Axis;
use super::chart::Bins;
use crate::analyse::roster::Roster;
use crate::model::Process;

/// A log that starts later than most by over this share of the run really does, as after a
/// rotation. Within it, or if it also ends later, its clock is ahead.
const MAX_START_SHIFT: f64 = 0.05;

/// Its values are seconds after the whole second in which the median process began, by that
/// process's clock. Each log is moved so that it lines up with that one.
pub(super) struct Timeline<'a> {
    roster: &'a Roster<'a>,
    attempt: usize,
    start_us: u64,
    length_us: f64,
}

impl<'a> Timeline<'a> {
    pub(super) fn of(roster: &'a Roster<'a>, attempt: usize) -> Self {
        let members = roster
            .members
            .iter()
            .filter(|member| member.attempt == attempt);
        let mut periods: Vec<_> = members.map(|member| member.period).collect();
        periods.sort_by_key(|period| period.start_us);
        Self {
            roster,
            attempt,
            start_us: periods[periods.len() / 2].start_us,
            length_us: periods
                .iter()
                .map(|period| period.length_us())
                .fold(1e3, f64::max),
        }
    }

    /// Turns a process's timestamps into places on the axis, if it belongs to this attempt.
    pub(super) fn clock(&self, process: &Process) -> Option<impl Fn(u64) -> f64 + use<>> {
        let member = self.roster.member(process);
        let delay_us = member.period.start_us as f64 - self.start_us as f64;
        let spare_us = self.length_us - member.period.length_us();
        let starts_late = delay_us.min(spare_us) > MAX_START_SHIFT * self.length_us;
        let first_s = self.first_s()
            + if starts_late {
                delay_us.min(spare_us) / 1e6
            } else {
                0.0
            };
        let start_us = member.period.start_us;
        let place =
            move |timestamp_us: u64| first_s + timestamp_us.saturating_sub(start_us) as f64 / 1e6;
        (member.attempt == self.attempt).then_some(place)
    }

    pub(super) fn bins(&self, count: usize) -> Bins {
        Bins::new(self.axis().range, count)
    }

    pub(super) fn axis(&self) -> Axis {
        let origin_us = self.start_us - self.start_us % 1_000_000;
        Axis::clock(
            origin_us,
            self.first_s()..self.first_s() + self.length_us / 1e6,
        )
    }

    fn first_s(&self) -> f64 {
        (self.start_us % 1_000_000) as f64 / 1e6
    }
}
