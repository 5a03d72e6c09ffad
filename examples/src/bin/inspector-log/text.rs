//! Pieces of the text for people.

use std::fmt::Display;

use assay_examples::words;

/// The most items of a list that the text shows. JSON has all.
pub(crate) const MAX_SHOWN: usize = 20;

/// The texts that are not empty, with a blank line between them.
pub(crate) fn paragraphs(texts: impl IntoIterator<Item = String>) -> String {
    let texts: Vec<_> = texts.into_iter().filter(|text| !text.is_empty()).collect();
    texts.join("\n\n")
}

/// A heading with its first items below it, or nothing if there are none.
pub(crate) fn list(heading: &str, items: impl IntoIterator<Item = impl Display>) -> String {
    match indented(items) {
        lines if lines.is_empty() => lines,
        lines => format!("{heading}:{lines}"),
    }
}

/// The first items, each on a new line.
pub(crate) fn indented(items: impl IntoIterator<Item = impl Display>) -> String {
    let mut items = items.into_iter();
    let first = items.by_ref().take(MAX_SHOWN);
    let lines: String = first.map(|item| format!("\n  {item}")).collect();
    lines + &more(items.count())
}

/// The line that ends a shortened list.
pub(crate) fn more(hidden: usize) -> String {
    words::and_more(hidden).map_or_else(String::new, |more| format!("\n  {more} (see --json)"))
}
