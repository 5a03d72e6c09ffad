//! `header` and `metadata`, of which only the timestamp changes from line to line.

use super::cursor::Cursor;
use super::recent::Recent;
use crate::model::{Origin, Process};
use crate::read::Block;

/// The meaning of the text before a timestamp, provided that `after_timestamp` follows.
#[derive(Clone, Copy)]
pub(super) struct Head<'a> {
    after_timestamp: &'a [u8],
    pub(super) origin: usize,
    pub(super) n_ranks: u64,
}

/// Passes both sections and the comma after them. The number is the timestamp.
#[inline(always)]
pub(super) fn scan<'a>(
    cursor: &mut Cursor<'a>,
    recent: &mut Recent<'a, Head<'a>>,
    block: &mut Block,
) -> Option<(Head<'a>, u64)> {
    let known = recent.find(*cursor, |head, mut cursor| {
        let timestamp_us = cursor.integer()?;
        cursor.expect(head.after_timestamp)?;
        Some((*head, timestamp_us, cursor))
    });
    let (head, timestamp_us, after) = known.or_else(|| learn(*cursor, recent, block))?;
    *cursor = after;
    Some((head, timestamp_us))
}

#[inline(never)]
fn learn<'a>(
    start: Cursor<'a>,
    recent: &mut Recent<'a, Head<'a>>,
    block: &mut Block,
) -> Option<(Head<'a>, u64, Cursor<'a>)> {
    let mut cursor = start;
    let mut origin = Origin {
        comm: cursor.text_after(b"\"header\":{\"id\":")?,
        comm_name: cursor.optional_text_after(b",\"comm_name\":")?,
        rank: cursor.integer_after(b",\"rank\":")?,
        n_ranks: cursor.integer_after(b",\"n_ranks\":")?,
        nnodes: cursor.integer_after(b",\"nnodes\":")?,
        format_version: cursor
            .text_after(b"},\"metadata\":{\"inspector_output_format_version\":")?,
        git_rev: cursor.optional_text_after(b",\"git_rev\":")?,
        rec_mechanism: cursor.text_after(b",\"rec_mechanism\":")?,
        process: Process::default(),
    };
    cursor.expect(b",\"dump_timestamp_us\":")?;
    let before_timestamp = cursor.since(start);
    let timestamp_us = cursor.integer()?;

    let middle = cursor;
    origin.process.host = cursor.text_after(b",\"hostname\":")?;
    origin.process.pid = cursor.integer_after(b",\"pid\":")?;
    cursor.expect(b"},")?;
    origin.check().ok()?;

    let head = Head {
        after_timestamp: cursor.since(middle),
        n_ranks: origin.n_ranks,
        origin: block.origins.intern(origin),
    };
    recent.remember(before_timestamp, head);
    Some((head, timestamp_us, cursor))
}
