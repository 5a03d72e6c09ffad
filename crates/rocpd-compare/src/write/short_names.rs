//! Short forms of C++ kernel names, which run to thousands of characters.

use std::collections::{BTreeMap, BTreeSet};

const ELLIPSIS: char = '…';
const MIN_WIDTH: usize = 16;

/// Shortens kernel names to `width` characters (at least 16), so that different names stay
/// different. The result has one entry for each name, in order.
///
/// A long name loses its `void` and its namespaces, and then its end. Names that would look alike
/// show the first place where they differ, and get a number if that is not enough.
///
/// ```
/// let names = [
///     "void at::native::elementwise_kernel<128, 4, at::native::AddFunctor<float>>(int)",
///     "void at::native::elementwise_kernel<128, 4, at::native::MulFunctor<float>>(int)",
/// ];
/// let short = rocpd_compare::shorten_names(names, 44);
/// assert_eq!(short[0], "elementwise_kernel<128, 4, AddFunctor<float…");
/// assert_eq!(short[1], "elementwise_kernel<128, 4, MulFunctor<float…");
/// ```
pub fn shorten_names<'a>(names: impl IntoIterator<Item = &'a str>, width: usize) -> Vec<String> {
    let names: Vec<_> = names.into_iter().collect();
    let short = short_forms(&names, width.max(MIN_WIDTH));
    names.iter().map(|name| short[name].clone()).collect()
}

fn short_forms<'a>(names: &[&'a str], width: usize) -> BTreeMap<&'a str, String> {
    let names: BTreeSet<_> = names.iter().copied().collect();
    let (fitting, long): (Vec<_>, Vec<_>) = names.into_iter().partition(|name| fits(name, width));
    let mut taken: BTreeSet<_> = fitting.iter().map(|&name| name.to_owned()).collect();
    let mut short: BTreeMap<_, _> = fitting
        .iter()
        .map(|&name| (name, name.to_owned()))
        .collect();

    // In sorted order, the name that shares the longest start with another is next to it.
    let mut plain: Vec<_> = long
        .iter()
        .map(|&name| (without_noise(name), name))
        .collect();
    plain.sort_unstable();
    let mut number = 1;
    for (index, (text, name)) in plain.iter().enumerate() {
        let neighbours = [index.wrapping_sub(1), index + 1].map(|i| plain.get(i));
        let shared = neighbours
            .iter()
            .flatten()
            .map(|(other, _)| common_start(text, other));
        let first_choice = excerpt(text, shared.max().unwrap_or(0), width);
        let mut form = first_choice.clone();
        while !taken.insert(form.clone()) {
            number += 1;
            let mark = format!(" #{number}");
            let kept = first_choice.chars().take(width.saturating_sub(mark.len()));
            form = kept.chain(mark.chars()).collect();
        }
        short.insert(name, form);
    }
    short
}

fn fits(name: &str, width: usize) -> bool {
    name.chars().nth(width).is_none()
}

/// Drops the return type and every `namespace::`.
fn without_noise(name: &str) -> Vec<char> {
    let name = name.strip_prefix("void ").unwrap_or(name);
    let name = name.replace("(anonymous namespace)::", "");
    let mut pieces: Vec<_> = name.split("::").collect();
    let last = pieces.pop().unwrap_or_default();
    let mut text = Vec::new();
    for piece in pieces {
        let before_scope = piece.trim_end_matches(is_word);
        text.extend(before_scope.chars());
        // The scope is a function or a template, which says something.
        if before_scope.len() == piece.len() {
            text.extend("::".chars());
        }
    }
    text.extend(last.chars());
    text
}

fn is_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

fn common_start(a: &[char], b: &[char]) -> usize {
    a.iter().zip(b).take_while(|(a, b)| a == b).count()
}

/// At most `width` characters: the start of `text`, and what is around `place`.
fn excerpt(text: &[char], place: usize, width: usize) -> String {
    let cut = |text: &[char], width: usize| -> String {
        match text.get(width) {
            None => text.iter().collect(),
            Some(_) => text[..width - 1].iter().chain([&ELLIPSIS]).collect(),
        }
    };
    if text.len() <= width || place + 1 < width {
        return cut(text, width);
    }
    let (head, window) = (width / 2, width - width / 2);
    let word_so_far = text[..place].iter().rev().take(window / 2);
    let from = place - word_so_far.take_while(|&&c| is_word(c)).count();
    cut(text, head) + &cut(&text[from.min(text.len() - window)..], window)
}
