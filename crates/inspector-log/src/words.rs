//! Numbers and names in sentences.

use std::fmt::Display;

use core_tensor::escape_controls;

/// A count with its noun, such as `1 rank` or `3 processes`.
pub(crate) fn counted(count: u64, noun: &str) -> String {
    match count {
        1 => format!("1 {noun}"),
        _ if noun.ends_with('s') => format!("{count} {noun}es"),
        _ => format!("{count} {noun}s"),
    }
}

/// The first few of `total` items, with commas.
pub(crate) fn listed(items: &[impl Display], total: u64) -> String {
    let shown: Vec<_> = items.iter().take(8).map(ToString::to_string).collect();
    let text = escape_controls(&shown.join(", ")).into_owned();
    match total - shown.len() as u64 {
        0 => text,
        rest if shown.is_empty() => format!("{rest} in all"),
        rest => format!("{text} and {rest} more"),
    }
}

/// A communicator by name and id, or by id alone.
pub(crate) fn comm_label(id: &str, name: Option<&str>) -> String {
    let label = name.map_or_else(|| id.to_owned(), |name| format!("{name} ({id})"));
    escape_controls(&label).into_owned()
}

/// A time in the unit that suits it.
pub(crate) fn duration(microseconds: f64) -> String {
    match microseconds.abs() {
        ..1e3 => format!("{microseconds:.0} µs"),
        ..1e6 => format!("{:.2} ms", microseconds / 1e3),
        _ => format!("{:.2} s", microseconds / 1e6),
    }
}

/// A size in the greatest binary unit that shows it exactly with two decimals at most.
pub(crate) fn size(bytes: u64) -> String {
    let units = [(1 << 30, "GiB"), (1 << 20, "MiB"), (1 << 10, "KiB")];
    units
        .into_iter()
        .find(|&(unit, _)| bytes >= unit && bytes.is_multiple_of(unit / 4))
        .map_or_else(
            || format!("{bytes} B"),
            |(unit, name)| format!("{} {name}", bytes as f64 / unit as f64),
        )
}
