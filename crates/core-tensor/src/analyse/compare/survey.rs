//! The thorough pass over tensors that differ: where, and by how much.

use super::blocks::Accumulator;
use super::pair::{Pair, Rule};
use super::sums::Sums;
use super::tally::Tally;

/// How many mismatches are listed one by one.
const LISTED: usize = 5;

/// Elements are given by their position in row-major order.
#[derive(Debug, Default)]
pub(super) struct Survey {
    pub(super) mismatches: u64,
    pub(super) nan_mismatches: u64,
    pub(super) infinity_mismatches: u64,
    pub(super) first: Vec<Place>,
    pub(super) worst: Option<Place>,
    pub(super) worst_relative: Option<Place>,
    pub(super) least_atol: f64,
    pub(super) sums: Sums,
}

/// A failing element.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    pub(super) position: usize,
    pub(super) absolute: f64,
    pub(super) relative: f64,
    rank: u64,
}

impl Accumulator for Survey {
    fn add_block(&mut self, rule: &Rule, start: usize, actual: &[u8], expected: &[u8]) {
        // Mostly a few blocks hold all the mismatches, and the others add only to the sums.
        if Tally::of_finite_floats(rule, actual, expected).is_some_and(|tally| tally.is_close) {
            rule.for_each_widened(actual, expected, |actual, expected| {
                self.sums.add_floats(actual, expected);
            });
            return;
        }
        let mut position = start;
        rule.for_each_pair(actual, expected, |pair| {
            if pair.distance.is_finite() {
                self.sums.add_pair(pair);
            }
            if !pair.is_close {
                self.add_mismatch(rule, position, pair);
            }
            position += 1;
        });
    }

    fn merge(&mut self, later: Self) {
        self.mismatches += later.mismatches;
        self.nan_mismatches += later.nan_mismatches;
        self.infinity_mismatches += later.infinity_mismatches;
        self.first.extend(later.first);
        self.first.truncate(LISTED);
        for place in later.worst.into_iter().chain(later.worst_relative) {
            self.keep_if_worst(place);
        }
        self.least_atol = self.least_atol.max(later.least_atol);
        self.sums.merge(later.sums);
    }
}

impl Survey {
    #[inline]
    fn add_mismatch(&mut self, rule: &Rule, position: usize, pair: Pair) {
        self.mismatches += 1;
        if pair.actual.is_nan() || pair.expected.is_nan() {
            self.nan_mismatches += 1;
        } else if !(pair.actual.is_finite() && pair.expected.is_finite()) {
            self.infinity_mismatches += 1;
        }

        let magnitude = pair.expected.modulus();
        self.raise_least_atol(pair.distance, rule.relative_part(magnitude));
        let place = Place {
            position,
            absolute: pair.distance,
            relative: pair.distance / magnitude,
            rank: pair.rank,
        };
        if self.first.len() < LISTED {
            self.first.push(place);
        }
        self.keep_if_worst(place);
    }

    /// Of equals, the first stays. A NaN counts as infinitely far.
    #[inline]
    fn keep_if_worst(&mut self, place: Place) {
        if self.worst.is_none_or(|worst| place.rank > worst.rank) {
            self.worst = Some(place);
        }
        let relative = |place: Place| place.relative.min(f64::INFINITY);
        if self
            .worst_relative
            .is_none_or(|worst| relative(place) > relative(worst))
        {
            self.worst_relative = Some(place);
        }
    }

    #[inline]
    fn raise_least_atol(&mut self, distance: f64, relative_part: f64) {
        if !distance.is_finite() {
            self.least_atol = f64::INFINITY;
        } else if self.least_atol + relative_part < distance {
            self.least_atol = distance - relative_part;
            // The subtraction may have rounded down.
            if self.least_atol + relative_part < distance {
                self.least_atol = self.least_atol.next_up();
            }
        }
    }
}
