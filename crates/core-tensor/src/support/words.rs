//! Numbers, sizes, times and lists, written alike in every message, table and report.

use std::fmt::Display;

use crate::escape_controls;

/// How many items [`listed`] names.
const MAX_LISTED: usize = 8;

const BINARY_UNITS: [&str; 7] = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];

/// A number of things, of either type that the crates count in.
pub trait Count: Copy {
    /// The number.
    fn get(self) -> u64;
}

impl Count for u64 {
    fn get(self) -> u64 {
        self
    }
}

impl Count for usize {
    fn get(self) -> u64 {
        self as u64
    }
}

/// A count, such as `1,234,567`.
pub fn count(number: impl Count) -> String {
    let mut digits = number.get().to_string();
    for place in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(place, ',');
    }
    digits
}

/// A count with its noun, such as `1 rank`, `1,200 batches` or `2 queries`.
pub fn counted(number: impl Count, noun: &str) -> String {
    let figure = count(number);
    if number.get() == 1 {
        return format!("{figure} {noun}");
    }
    match noun.as_bytes() {
        // The "ch" of "epoch" is a "k".
        _ if noun.ends_with("epoch") => format!("{figure} {noun}s"),
        [.., b's' | b'x'] | [.., b'c' | b's', b'h'] => format!("{figure} {noun}es"),
        [.., before, b'y'] if !b"aeiou".contains(before) => {
            format!("{figure} {}ies", &noun[..noun.len() - 1])
        }
        _ => format!("{figure} {noun}s"),
    }
}

/// The end of a shortened list, such as `and 12 more`, or `None` if nothing is hidden.
pub fn and_more(hidden: impl Count) -> Option<String> {
    (hidden.get() > 0).then(|| format!("and {} more", count(hidden)))
}

/// The first few of `total` items with commas, such as `a, b and 12 more`. Control characters are
/// escaped.
pub fn listed(items: impl IntoIterator<Item = impl Display>, total: impl Count) -> String {
    let first = items.into_iter().take(MAX_LISTED);
    let shown: Vec<_> = first.map(|item| item.to_string()).collect();
    let text = escape_controls(&shown.join(", ")).into_owned();
    match and_more(total.get().saturating_sub(shown.len() as u64)) {
        None => text,
        Some(_) if shown.is_empty() => format!("{} in all", count(total)),
        Some(more) => format!("{text} {more}"),
    }
}

/// A size, such as `64 MiB` or `1.57 GiB`.
pub fn bytes(size: u64) -> String {
    let (unit, name) = binary_unit(size);
    measure(size as f64 / unit as f64, name)
}

/// A size that must not be rounded into looking like its neighbour: `1.25 MiB`, but `1,000,000 B`.
pub fn exact_bytes(size: u64) -> String {
    let (unit, _) = binary_unit(size);
    let fits_two_decimals = size.is_multiple_of(unit.div_ceil(4));
    if fits_two_decimals {
        bytes(size)
    } else {
        format!("{} B", count(size))
    }
}

/// A time that is given in nanoseconds, such as `744 µs` or `12.35 ms`. It may be negative.
pub fn nanoseconds(time: f64) -> String {
    match time.abs() {
        ..1e3 => format!("{time:.0} ns"),
        ..1e6 => measure(time / 1e3, "µs"),
        ..1e9 => measure(time / 1e6, "ms"),
        _ => measure(time / 1e9, "s"),
    }
}

/// A time that is given in microseconds.
pub fn microseconds(time: f64) -> String {
    nanoseconds(time * 1e3)
}

/// A share of 1, such as `12.5%`.
pub fn percent(share: f64) -> String {
    format!("{:.1}%", share * 100.0)
}

/// The word that opens a verdict.
pub fn verdict(passed: bool) -> &'static str {
    if passed { "PASSED" } else { "FAILED" }
}

/// The greatest unit that `size` reaches, in bytes, and its name.
fn binary_unit(size: u64) -> (u64, &'static str) {
    let power = size.checked_ilog(1024).unwrap_or(0);
    (1024_u64.pow(power), BINARY_UNITS[power as usize])
}

/// Two decimals, or none if the value is whole.
fn measure(value: f64, unit: &str) -> String {
    let decimals = if value.fract() == 0.0 { 0 } else { 2 };
    format!("{value:.decimals$} {unit}")
}
