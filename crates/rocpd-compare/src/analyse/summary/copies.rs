//! The memory copies of each direction.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use core_tensor::support::words;
use serde::{Serialize, Serializer};

use crate::{CopyDirection, MemoryCopy, Process, Profile};

/// The valid memory copies of one direction, added up over all processes.
#[derive(Clone, Debug, Serialize)]
pub struct CopySummary {
    #[serde(serialize_with = "direction_name")]
    direction: Option<CopyDirection>,
    copies: u64,
    bytes: Option<u128>,
    total_ns: u128,
}

pub(super) fn summarise(profile: &Profile) -> Vec<CopySummary> {
    let mut by_direction = BTreeMap::new();
    for copy in all_copies(profile) {
        let Some(duration) = copy.duration_ns() else {
            continue;
        };
        let sums = by_direction
            .entry(copy.direction())
            .or_insert_with(|| CopySummary {
                direction: copy.direction().cloned(),
                copies: 0,
                bytes: Some(0),
                total_ns: 0,
            });
        sums.copies += 1;
        sums.bytes = sums
            .bytes
            .zip(copy.size())
            .map(|(sum, size)| sum + u128::from(size));
        sums.total_ns += u128::from(duration);
    }
    let mut rows: Vec<_> = by_direction.into_values().collect();
    rows.sort_by_key(|row| Reverse(row.total_ns));
    rows
}

pub(super) fn warning(profile: &Profile) -> Option<String> {
    let invalid = all_copies(profile)
        .filter(|copy| copy.flaw().is_some())
        .count();
    (invalid > 0).then(|| {
        format!(
            "left out for invalid times: {}",
            words::counted(invalid, "memory copy")
        )
    })
}

fn all_copies(profile: &Profile) -> impl Iterator<Item = &MemoryCopy> {
    profile.processes().iter().flat_map(Process::copies_or_none)
}

fn direction_name<S: Serializer>(
    direction: &Option<CopyDirection>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    direction
        .as_ref()
        .map(ToString::to_string)
        .serialize(serializer)
}

impl CopySummary {
    /// Returns the direction, if the file gives one.
    pub fn direction(&self) -> Option<&CopyDirection> {
        self.direction.as_ref()
    }

    /// Returns how many copies there were.
    pub fn copies(&self) -> u64 {
        self.copies
    }

    /// Returns the sum of their sizes, or `None` if a size is unknown, as all are in a CSV file.
    pub fn bytes(&self) -> Option<u128> {
        self.bytes
    }

    /// Returns the sum of their durations.
    pub fn total_ns(&self) -> u128 {
        self.total_ns
    }
}
