//! Which tensors of two sides are compared with which.

use std::collections::HashMap;

use super::options::{DiffOptions, Mapping};
use super::pattern::{matches_any, require_match};
use super::report::LeftOut;
use super::side::Side;
use crate::{Error, Result};

/// A name in the report, and what each side calls it.
pub(super) struct Pairing<'a> {
    pub(super) name: String,
    pub(super) actual: Option<&'a str>,
    pub(super) expected: Option<&'a str>,
}

/// The pairings in the expected side's order, then those of the actual side alone.
pub(super) fn pair_up<'a>(
    actual: Side<'a>,
    expected: Side<'a>,
    options: &DiffOptions,
) -> Result<(Vec<Pairing<'a>>, LeftOut)> {
    let mut pairings = join(
        mapped_names(actual, &options.actual)?,
        mapped_names(expected, &options.expected)?,
    );
    if pairings.is_empty() {
        return Err(no_tensor(actual, expected));
    }
    for pattern in options.patterns_that_must_match() {
        require_match(pattern, pairings.iter().map(|pairing| &*pairing.name))?;
    }

    let all = pairings.len();
    pairings.retain(|pairing| options.selects(&pairing.name));
    if pairings.is_empty() {
        return Err(Error::not_found("every tensor is excluded"));
    }
    let mut left_out = LeftOut {
        actual: other_values(actual, &options.actual, options),
        expected: other_values(expected, &options.expected, options),
        excluded: all - pairings.len(),
        not_common: 0,
    };
    if options.common_only {
        keep_common(&mut pairings, &mut left_out)?;
    }
    Ok((pairings, left_out))
}

/// Each name as the report has it, and as the side does.
fn mapped_names<'a>(side: Side<'a>, mapping: &Mapping) -> Result<Vec<(String, &'a str)>> {
    let originals = side.names_in_order();
    for (from, _) in &mapping.renames {
        require_match(from, originals.iter().map(|name| mapping.strip(name)))
            .map_err(|error| side.locate(error))?;
    }
    let names: Vec<_> = originals
        .into_iter()
        .map(|original| (mapping.apply(original), original))
        .collect();

    let mut seen = HashMap::new();
    for (name, original) in &names {
        if let Some(other) = seen.insert(name, original) {
            return Err(side.locate(Error::invalid_argument(format_args!(
                "after stripping and renaming, the tensors `{other}` and `{original}` have one \
                 name, `{name}`"
            ))));
        }
    }
    Ok(names)
}

fn join<'a>(actual: Vec<(String, &'a str)>, expected: Vec<(String, &'a str)>) -> Vec<Pairing<'a>> {
    let mut unpaired: HashMap<&str, &str> = actual
        .iter()
        .map(|(name, original)| (name.as_str(), *original))
        .collect();
    let mut pairings = Vec::new();
    for (name, original) in expected {
        pairings.push(Pairing {
            actual: unpaired.remove(name.as_str()),
            expected: Some(original),
            name,
        });
    }
    for (name, original) in &actual {
        if unpaired.contains_key(name.as_str()) {
            pairings.push(Pairing {
                name: name.clone(),
                actual: Some(original),
                expected: None,
            });
        }
    }
    pairings
}

fn no_tensor(actual: Side<'_>, expected: Side<'_>) -> Error {
    let other = match expected {
        Side::File(file) => file.path(),
        Side::Memory(_) => None,
    };
    let other = other.map_or("the other file".into(), |path| path.to_string_lossy());
    actual.locate(Error::not_found(format_args!(
        "there is no tensor here, nor in {other}"
    )))
}

/// What a side holds besides tensors, but for what the caller has excluded by name.
fn other_values(side: Side<'_>, mapping: &Mapping, options: &DiffOptions) -> Vec<(String, String)> {
    let values = side.left_out().into_iter();
    values
        .map(|(name, what)| (mapping.apply(&name), what))
        .filter(|(name, _)| !matches_any(&options.excluded, name))
        .collect()
}

fn keep_common(pairings: &mut Vec<Pairing<'_>>, left_out: &mut LeftOut) -> Result<()> {
    let is_alone = |pairing: &mut Pairing<'_>| pairing.actual.and(pairing.expected).is_none();
    for pairing in pairings.extract_if(.., is_alone) {
        let list = match pairing.actual {
            Some(_) => &mut left_out.actual,
            None => &mut left_out.expected,
        };
        list.push((pairing.name, "a tensor on this side only".to_owned()));
        left_out.not_common += 1;
    }
    if pairings.is_empty() {
        return Err(Error::not_found("no tensor's name is in both files"));
    }
    Ok(())
}
