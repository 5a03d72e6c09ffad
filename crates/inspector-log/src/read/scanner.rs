//! The fast path, for valid lines that are laid out as the plugin writes them.
//!
//! The scanner never judges a line. At the first surprise it gives up, and the [full
//! checks](super::line) take over. Most of a line repeats the bytes of a recent one, so that part
//! is compared and not parsed.

mod cursor;
mod head;
mod perf;
mod recent;
#[cfg(test)]
mod tests;

use self::cursor::Cursor;
use self::head::Head;
use self::perf::Opening;
use self::recent::Recent;
use super::block::{Block, Row};
use super::role::DumpStats;
use crate::model::Measurement;

/// What is known of the text of one [`Block`].
pub(super) struct Scanner<'a> {
    heads: Recent<'a, Head<'a>>,
    openings: Recent<'a, Opening>,
    require_trace: bool,
}

impl<'a> Scanner<'a> {
    pub(super) fn new(require_trace: bool) -> Self {
        Self {
            heads: Recent::new(),
            openings: Recent::new(),
            require_trace,
        }
    }

    /// Adds the first line of `text` to `block` and returns the other lines, or gives up.
    #[inline(always)]
    pub(super) fn scan_line(&mut self, text: &'a [u8], block: &mut Block) -> Option<&'a [u8]> {
        let mut cursor = Cursor::new(text);
        cursor.expect(b"{")?;
        let (origin, n_ranks, timestamp_us) = if cursor.starts_with(b"\"header\"") {
            let (head, timestamp_us) = head::scan(&mut cursor, &mut self.heads, block)?;
            (head.origin, head.n_ranks, timestamp_us)
        } else {
            (Row::INHERITED, u64::MAX, 0)
        };
        if origin != Row::INHERITED && cursor.accept(b"\"dump_stats\":{") {
            let (stats, rest) = scan_stats(cursor, timestamp_us)?;
            block.push_stats(origin, stats);
            return Some(rest);
        }

        let opening = perf::scan_opening(&mut cursor, &mut self.openings, block)?;
        let numbers = perf::scan_numbers(&mut cursor, opening, self.require_trace)?;
        if numbers.peer.is_some_and(|peer| peer >= n_ranks) {
            return None;
        }
        let rest = cursor.end_line()?;
        let measurement = Measurement {
            timestamp_us,
            ..numbers
        };
        block.push_row(origin, opening.operation, measurement);
        Some(rest)
    }
}

fn scan_stats(mut cursor: Cursor<'_>, timestamp_us: u64) -> Option<(DumpStats, &[u8])> {
    let coll = cursor.integer_after(b"\"coll_records\":")?;
    let coll_dropped = cursor.integer_after(b",\"coll_dropped_total\":")?;
    cursor.integer_after(b",\"coll_dropped_since_last_dump\":")?;
    let p2p = cursor.integer_after(b",\"p2p_records\":")?;
    let p2p_dropped = cursor.integer_after(b",\"p2p_dropped_total\":")?;
    cursor.integer_after(b",\"p2p_dropped_since_last_dump\":")?;
    let has_proxy = cursor.accept(b",\"proxy_records\":");
    let proxy = if has_proxy { cursor.integer()? } else { 0 };
    let stats = DumpStats {
        timestamp_us,
        announced: [coll, p2p, proxy],
        dropped: [coll_dropped, p2p_dropped],
    };
    Some((stats, cursor.end_line()?))
}
