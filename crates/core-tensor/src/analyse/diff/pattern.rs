//! Patterns for names, in which `*` stands for any text.

use crate::{Error, Result};

pub(super) fn matches(pattern: &str, name: &str) -> bool {
    captures(pattern, name).is_some()
}

pub(super) fn matches_any(patterns: &[String], name: &str) -> bool {
    patterns.iter().any(|pattern| matches(pattern, name))
}

/// A misspelt pattern must not make a comparison pass by comparing less, or more loosely.
pub(super) fn require_match<'a>(
    pattern: &str,
    mut names: impl Iterator<Item = &'a str>,
) -> Result<()> {
    if names.any(|name| matches(pattern, name)) {
        return Ok(());
    }
    Err(Error::not_found(format_args!(
        "no tensor's name matches `{pattern}`"
    )))
}

/// `to`, with each `*` filled by what the next `*` of `from` matches in the name.
pub(super) fn rename(from: &str, to: &str, name: &str) -> Option<String> {
    let mut captured = captures(from, name)?.into_iter();
    let mut parts = to.split('*');
    let mut renamed = parts.next()?.to_owned();
    for part in parts {
        renamed.extend([captured.next()?, part]);
    }
    Some(renamed)
}

/// What each `*` stands for. Each takes as little as it can, from left to right.
fn captures<'a>(pattern: &str, name: &'a str) -> Option<Vec<&'a str>> {
    let mut parts = pattern.split('*');
    let mut rest = name.strip_prefix(parts.next()?)?;
    let Some(end) = parts.next_back() else {
        return rest.is_empty().then(Vec::new);
    };
    rest = rest.strip_suffix(end)?;
    let mut captured = Vec::new();
    for part in parts {
        let (before, after) = rest.split_once(part)?;
        captured.push(before);
        rest = after;
    }
    captured.push(rest);
    Some(captured)
}
