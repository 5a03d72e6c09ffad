//! Pieces of the text for people.

use std::fmt::Display;

use assay_examples::{human, print, print_json};
use core_tensor::Result;
use serde::Serialize;

/// The most items of a list that the text shows. JSON has all.
pub(crate) const MAX_SHOWN: usize = 20;

/// Prints a report as JSON, or as the paragraphs that `describe` makes of it.
pub(crate) fn show<R: Serialize>(
    report: &R,
    json: bool,
    describe: fn(&R) -> Vec<String>,
) -> Result<()> {
    if json {
        return print_json(report);
    }
    let mut paragraphs = describe(report);
    paragraphs.retain(|paragraph| !paragraph.is_empty());
    print(paragraphs.join("\n\n"))
}

/// A heading with its first items below it, or nothing if there are none.
pub(crate) fn list(heading: &str, items: impl IntoIterator<Item = impl Display>) -> String {
    let mut items = items.into_iter();
    let first = items.by_ref().take(MAX_SHOWN);
    let lines: String = first.map(|item| format!("\n  {item}")).collect();
    if lines.is_empty() {
        return lines;
    }
    format!("{heading}:{lines}{}", more(items.count()))
}

/// The line that ends a shortened list.
pub(crate) fn more(hidden: usize) -> String {
    match hidden {
        0 => String::new(),
        _ => format!("\n  and {} more (see --json)", human::count(hidden as u64)),
    }
}

pub(crate) fn microseconds(time_us: f64) -> String {
    human::nanoseconds(time_us * 1e3)
}

pub(crate) fn percent(share: f64) -> String {
    format!("{:.1}%", share * 100.0)
}

/// A size that is a group's key, and so must not be rounded into looking like its neighbour's.
pub(crate) fn size(bytes: u64) -> String {
    match bytes.checked_ilog2() {
        Some(log) if bytes.trailing_zeros() + 2 >= log / 10 * 10 => human::bytes(bytes),
        _ => format!("{} B", human::count(bytes)),
    }
}
