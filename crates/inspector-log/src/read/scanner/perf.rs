//! `coll_perf` and `p2p_perf`, with their traces.

use std::num::NonZeroU64;

use super::cursor::{Cursor, MAX_REPEATS};
use super::recent::Recent;
use crate::model::{Measurement, Operation, TimingSource};
use crate::read::Block;

/// The meaning of a section's text up to its first number.
#[derive(Clone, Copy)]
pub(super) struct Opening {
    pub(super) operation: usize,
    is_p2p: bool,
}

/// The text that comes before a value, for collectives or for p2p. As a constant, it is compared
/// in a few instructions.
macro_rules! key {
    ($is_p2p:expr, $before:literal, $after:literal) => {
        match $is_p2p {
            true => concat!($before, "p2p", $after).as_bytes(),
            false => concat!($before, "coll", $after).as_bytes(),
        }
    };
}

#[inline(always)]
pub(super) fn scan_opening<'a>(
    cursor: &mut Cursor<'a>,
    recent: &mut Recent<'a, Opening>,
    block: &mut Block,
) -> Option<Opening> {
    let known = recent.find(*cursor, |&opening, after| Some((opening, after)));
    let (opening, after) = known.or_else(|| learn_opening(*cursor, recent, block))?;
    *cursor = after;
    Some(opening)
}

#[inline(never)]
fn learn_opening<'a>(
    start: Cursor<'a>,
    recent: &mut Recent<'a, Opening>,
    block: &mut Block,
) -> Option<(Opening, Cursor<'a>)> {
    let mut cursor = start;
    let is_p2p = cursor.accept(b"\"p2p_perf\":{");
    let operation = if is_p2p {
        Operation::new(cursor.text_after(b"\"p2p\":")?, None, None)
    } else {
        Operation::new(
            cursor.text_after(b"\"coll_perf\":{\"coll\":")?,
            cursor.optional_text_after(b",\"coll_algo\":")?,
            cursor.optional_text_after(b",\"coll_proto\":")?,
        )
    };
    cursor.expect(key!(is_p2p, ",\"", "_sn\":"))?;
    let operation = block.operations.intern(operation);
    let opening = Opening { operation, is_p2p };
    recent.remember(cursor.since(start), opening);
    Some((opening, cursor))
}

/// Passes the rest of the section, but for its closing brace.
#[inline(always)]
pub(super) fn scan_numbers(
    cursor: &mut Cursor,
    opening: Opening,
    require_trace: bool,
) -> Option<Measurement> {
    let mut measurement = match opening.is_p2p {
        true => scan_fields::<true>(cursor)?,
        false => scan_fields::<false>(cursor)?,
    };
    if require_trace || cursor.starts_with(b",") {
        (measurement.kernel_start_us, *cursor) = scan_traces(*cursor, opening.is_p2p)?;
    }
    Some(measurement)
}

#[inline(always)]
fn scan_fields<const P2P: bool>(cursor: &mut Cursor) -> Option<Measurement> {
    Some(Measurement {
        sn: cursor.integer()?,
        peer: match P2P {
            true => Some(cursor.integer_after(b",\"p2p_peer\":")?),
            false => None,
        },
        size: cursor.integer_after(key!(P2P, ",\"", "_msg_size_bytes\":"))?,
        time_us: cursor.integer_after(key!(P2P, ",\"", "_exec_time_us\":"))?,
        timing_source: scan_timing_source(cursor, key!(P2P, ",\"", "_timing_source\":\""))?,
        algobw_gbs: cursor.float_after(key!(P2P, "\",\"", "_algobw_gbs\":"))?,
        busbw_gbs: cursor.float_after(key!(P2P, ",\"", "_busbw_gbs\":"))?,
        timestamp_us: 0,
        kernel_start_us: None,
    })
}

#[inline(always)]
fn scan_timing_source(cursor: &mut Cursor, key: &[u8]) -> Option<TimingSource> {
    cursor.expect(key)?;
    if cursor.accept(TimingSource::KernelGpu.as_str().as_bytes()) {
        return Some(TimingSource::KernelGpu);
    }
    let mut sources = TimingSource::ALL.into_iter();
    sources.find(|source| cursor.accept(source.as_str().as_bytes()))
}

/// Passes both traces and returns the earliest start of a kernel.
#[inline(never)]
fn scan_traces(mut cursor: Cursor, is_p2p: bool) -> Option<(Option<NonZeroU64>, Cursor)> {
    cursor.integer_after(key!(is_p2p, ",\"event_trace_sn\":{\"", "_start_sn\":"))?;
    cursor.integer_after(key!(is_p2p, ",\"", "_stop_sn\":"))?;
    let numbers = [
        &b",\"kernel_start_sn\":"[..],
        b",\"kernel_stop_sn\":",
        b",\"kernel_record_sn\":",
    ];
    scan_kernel_events(&mut cursor, numbers)?;

    cursor.integer_after(key!(is_p2p, ",\"event_trace_ts\":{\"", "_start_ts\":"))?;
    cursor.integer_after(key!(is_p2p, ",\"", "_stop_ts\":"))?;
    let times = [
        &b",\"kernel_start_ts\":"[..],
        b",\"kernel_stop_ts\":",
        b",\"kernel_record_ts\":",
    ];
    Some((scan_kernel_events(&mut cursor, times)?, cursor))
}

/// Passes the rest of one trace and returns its least start that is not 0.
#[inline(always)]
fn scan_kernel_events(cursor: &mut Cursor, keys: [&[u8]; 3]) -> Option<Option<NonZeroU64>> {
    let mut first = None;
    cursor.expect(b",\"kernel_events\":[")?;
    for index in 0..MAX_REPEATS {
        if cursor.accept(b"]}") {
            return Some(first);
        }
        if index > 0 {
            cursor.expect(b",")?;
        }
        cursor.integer_after(b"{\"channel_id\":")?;
        let start = NonZeroU64::new(cursor.integer_after(keys[0])?);
        first = first.into_iter().chain(start).min();
        cursor.integer_after(keys[1])?;
        cursor.integer_after(keys[2])?;
        cursor.expect(b"}")?;
    }
    None
}
