//! Places the events of one track so that none overlaps another in its thread.
//!
//! Perfetto drops an event that overlaps an earlier one without nesting in it. Without kernel
//! times, all records of a dump seem to end at once, so nearly all would be lost.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::model::{MAX_GAP_IN_DUMP_US, Measurement};

/// How far the events of a track's first dump may be moved, as the dump interval is not yet known.
const FIRST_SLACK_US: i64 = 1_000_000;

pub(super) struct Lanes {
    /// When the last event of the first lane ends.
    first_end_us: i64,
    /// The same for each further lane, with its number. The earliest is on top.
    others: BinaryHeap<Reverse<(i64, usize)>>,
    last_timestamp_us: Option<u64>,
    /// The time between the last two dumps, by which an approximate start is uncertain anyway.
    slack_us: i64,
}

impl Lanes {
    pub(super) fn new() -> Self {
        Self {
            first_end_us: i64::MIN,
            others: BinaryHeap::new(),
            last_timestamp_us: None,
            slack_us: FIRST_SLACK_US,
        }
    }

    /// The lane, counted from 0, and the start of the next record's event.
    ///
    /// An approximate event is put behind the one before, within its uncertainty. Any other that
    /// would overlap goes into a further lane.
    pub(super) fn place(&mut self, measurement: &Measurement) -> (usize, i64) {
        let (timestamp_us, time_us) = (measurement.timestamp_us, measurement.time_us.cast_signed());
        let gap_us = self
            .last_timestamp_us
            .replace(timestamp_us)
            .map_or(0, |last_us| timestamp_us.saturating_sub(last_us));
        if gap_us > MAX_GAP_IN_DUMP_US {
            self.slack_us = gap_us.cast_signed();
        }
        let (earliest_us, slack_us) = match measurement.kernel_start_us {
            Some(start_us) => (start_us.get().cast_signed(), 0),
            None => (timestamp_us.cast_signed() - time_us, self.slack_us),
        };
        let latest_us = earliest_us.saturating_add(slack_us);

        if self.first_end_us <= latest_us {
            let start_us = earliest_us.max(self.first_end_us);
            self.first_end_us = start_us.saturating_add(time_us);
            return (0, start_us);
        }
        let (start_us, lane) = match self.others.peek() {
            Some(&Reverse((end_us, lane))) if end_us <= latest_us => {
                self.others.pop();
                (earliest_us.max(end_us), lane)
            }
            _ => (earliest_us, self.others.len() + 1),
        };
        self.others
            .push(Reverse((start_us.saturating_add(time_us), lane)));
        (lane, start_us)
    }
}
