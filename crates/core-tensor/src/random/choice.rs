//! The algorithms behind `Generator.choice`.
//!
//! Without replacement NumPy either shuffles the tail of the whole population, or uses Floyd's
//! algorithm and shuffles its result. Which one it takes decides the stream.

use std::collections::HashMap;

use super::bounded::{self, Bits};
use super::number_set::NumberSet;
use super::pcg::Pcg;
use crate::{Error, Result};

/// NumPy's `shuffle` argument.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Order {
    Shuffled,
    AsDrawn,
}

pub(super) fn with_replacement(bits: &mut Pcg, population: u64, count: usize) -> Result<Vec<i64>> {
    check_population(population, count.min(1))?;
    let mut chosen = allocate(count)?;
    chosen.fill_with(|| bits.scaled(population - 1) as i64);
    Ok(chosen)
}

pub(super) fn distinct(
    bits: &mut Pcg,
    population: u64,
    count: usize,
    order: Order,
) -> Result<Vec<i64>> {
    check_population(population, count)?;
    let mut chosen = allocate(count)?;
    if takes_tail(population, count, order) {
        shuffle_tail(bits, population, &mut chosen);
        return Ok(chosen);
    }
    let mut seen = NumberSet::new(population, count);
    for (slot, top) in chosen.iter_mut().zip(population - count as u64..) {
        *slot = seen.insert_or(bits.scaled(top), top) as i64;
    }
    if order == Order::Shuffled {
        bounded::shuffle(&mut chosen, |max| bits.scaled(max));
    }
    Ok(chosen)
}

pub(super) fn distinct_sorted(bits: &mut Pcg, population: u64, chosen: &mut [i64]) -> Result<()> {
    let count = chosen.len();
    check_population(population, count)?;
    let tops = population - count as u64..population;
    let mut seen = NumberSet::new(population, count);
    if takes_tail(population, count, Order::Shuffled) {
        // A tail shuffle picks the set that Floyd's algorithm picks from its draws in reverse.
        for (slot, top) in chosen.iter_mut().rev().zip(tops.clone().rev()) {
            *slot = bits.scaled(top) as i64;
        }
        for (&drawn, top) in chosen.iter().zip(tops) {
            seen.insert_or(drawn as u64, top);
        }
    } else {
        for top in tops {
            seen.insert_or(bits.scaled(top), top);
        }
        // Sorting undoes the final shuffle, but later values depend on its draws.
        for last in (1..count as u64).rev() {
            bits.scaled(last);
        }
    }
    seen.write_sorted(chosen);
    Ok(())
}

fn takes_tail(population: u64, count: usize, order: Order) -> bool {
    let cutoff = match order {
        Order::Shuffled => 50,
        Order::AsDrawn => 20,
    };
    population > 10_000 && count as u64 > population / cutoff
}

/// Shuffles the last places of `0..population` into `tail`. Of the places before them, only those
/// that were swapped are stored.
fn shuffle_tail(bits: &mut Pcg, population: u64, tail: &mut [i64]) {
    let start = population - tail.len() as u64;
    for (slot, value) in tail.iter_mut().zip(start..) {
        *slot = value as i64;
    }
    let mut head = HashMap::with_capacity(tail.len().min(start as usize));
    for last in (0..tail.len()).rev() {
        let place = bits.scaled(start + last as u64);
        match place.checked_sub(start) {
            Some(in_tail) => tail.swap(last, in_tail as usize),
            None => tail[last] = head.insert(place, tail[last]).unwrap_or(place as i64),
        }
    }
}

fn check_population(population: u64, least: usize) -> Result<()> {
    if i64::try_from(population).is_err() {
        return Err(Error::invalid_argument(format_args!(
            "a population of {population} does not fit in int64"
        )));
    }
    if population < least as u64 {
        return Err(Error::invalid_argument(format_args!(
            "cannot choose {least} from a population of {population}"
        )));
    }
    Ok(())
}

fn allocate(count: usize) -> Result<Vec<i64>> {
    bytemuck::try_zeroed_vec(count)
        .map_err(|()| Error::limit_exceeded(format_args!("{count} choices do not fit in memory")))
}
