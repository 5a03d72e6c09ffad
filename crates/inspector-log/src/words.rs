//! Names and dates in sentences, beside the numbers that all crates write alike.

use core_tensor::escape_controls;
pub(crate) use core_tensor::support::words::*;
use jiff::Timestamp;

/// A communicator by name and id, or by id alone.
pub(crate) fn comm_label(id: &str, name: Option<&str>) -> String {
    let label = name.map_or_else(|| id.to_owned(), |name| format!("{name} ({id})"));
    escape_controls(&label).into_owned()
}

/// A time in UTC, such as `2026-05-28T20:26:40Z`, with this many decimals of a second.
pub(crate) fn iso_time(unix_us: u64, decimals: usize) -> String {
    match Timestamp::from_microsecond(unix_us.cast_signed()) {
        Ok(time) => format!("{time:.decimals$}"),
        Err(_) => format!("Unix second {}", unix_us / 1_000_000),
    }
}
