//! Which tensors of two files are compared with which.

use std::collections::{BTreeMap, BTreeSet};

use super::DiffOptions;
use crate::{Error, Result, TensorFile};

/// A name in the report, and what each file calls it.
pub(super) struct Pairing<'a> {
    pub(super) name: &'a str,
    pub(super) actual: Option<&'a str>,
    pub(super) expected: Option<&'a str>,
}

pub(super) fn pair_up<'a>(
    actual: &'a TensorFile,
    expected: &'a TensorFile,
    options: &DiffOptions,
) -> Result<Vec<Pairing<'a>>> {
    let actual_names = strip(actual, &options.actual_prefix)?;
    let expected_names = strip(expected, &options.expected_prefix)?;
    let mut names: BTreeSet<&str> = actual_names
        .keys()
        .chain(expected_names.keys())
        .copied()
        .collect();
    if names.is_empty() {
        let other = expected
            .path()
            .map_or("the other file".into(), |path| path.to_string_lossy());
        return Err(actual.locate(Error::not_found(format_args!(
            "there is no tensor here, nor in {other}"
        ))));
    }
    select(&mut names, options)?;
    let pair = |name| Pairing {
        name,
        actual: actual_names.get(name).copied(),
        expected: expected_names.get(name).copied(),
    };
    Ok(names.into_iter().map(pair).collect())
}

/// The file's names, by what is left of them.
fn strip<'a>(file: &'a TensorFile, prefix: &str) -> Result<BTreeMap<&'a str, &'a str>> {
    let mut names = BTreeMap::new();
    for name in file.names() {
        if let Some(other) = names.insert(name.strip_prefix(prefix).unwrap_or(name), name) {
            return Err(file.locate(Error::invalid_argument(format_args!(
                "without the prefix `{prefix}`, the tensors `{other}` and `{name}` have one name"
            ))));
        }
    }
    Ok(names)
}

/// A misspelt pattern must not make a comparison pass by comparing less.
fn select(names: &mut BTreeSet<&str>, options: &DiffOptions) -> Result<()> {
    let is_unused = |pattern: &&String| !names.iter().any(|name| matches(pattern, name));
    if let Some(pattern) = options.selected.iter().find(is_unused) {
        return Err(Error::not_found(format_args!(
            "no tensor's name matches `{pattern}`"
        )));
    }
    names.retain(|name| {
        let is_in = |patterns: &[String]| patterns.iter().any(|pattern| matches(pattern, name));
        (options.selected.is_empty() || is_in(&options.selected)) && !is_in(&options.excluded)
    });
    if names.is_empty() {
        return Err(Error::not_found("every tensor is excluded"));
    }
    Ok(())
}

fn matches(pattern: &str, name: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else {
        return pattern == name;
    };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = name
        .strip_prefix(start)
        .and_then(|name| name.strip_suffix(end));
    between.is_some_and(|between| {
        let mut parts = middle.split('*');
        parts
            .try_fold(between, |rest, part| Some(rest.split_once(part)?.1))
            .is_some()
    })
}
