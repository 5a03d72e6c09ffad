//! Which dispatches can be listed and timed.

use core_tensor::support::words;
use core_tensor::{ErrorKind, Result};

use crate::{Dispatch, Profile};

/// A dispatch with valid times and a name.
pub(super) struct Usable<'a> {
    /// The index of its process in the profile.
    pub(super) process: usize,
    pub(super) dispatch: &'a Dispatch,
    pub(super) name: &'a str,
    pub(super) duration: u64,
}

/// Visits the usable dispatches, and returns how many were skipped. There must be one, or else a
/// kernel's statistics.
pub(super) fn visit_usable<'a>(
    profile: &'a Profile,
    skip_invalid: bool,
    mut visit: impl FnMut(Usable<'a>) -> Result<()>,
) -> Result<u64> {
    let stated = profile.processes().iter().map(|p| p.kernel_stats.len());
    let (mut used, mut skipped) = (stated.sum::<usize>(), 0);
    for (index, process) in profile.processes().iter().enumerate() {
        for dispatch in process.dispatches() {
            let name = dispatch.name().filter(|name| !name.is_empty());
            if let (Some(name), Some(duration)) = (name, dispatch.duration_ns()) {
                used += 1;
                visit(Usable {
                    process: index,
                    dispatch,
                    name,
                    duration,
                })?;
            } else if skip_invalid {
                skipped += 1;
            } else {
                return Err(process.error_at(dispatch, ErrorKind::FailedCheck, &refusal(dispatch)));
            }
        }
    }
    let message = match (used, skipped) {
        (0, 0) => "there is no kernel dispatch; was the run traced with --kernel-trace?".to_owned(),
        (0, _) => format!("no kernel dispatch is left: all {skipped} are invalid or have no name"),
        _ => return Ok(skipped),
    };
    Err(profile.error(ErrorKind::FailedCheck, message))
}

fn refusal(dispatch: &Dispatch) -> String {
    let cause = match dispatch.flaw() {
        Some(flaw) => format!("the record is invalid: {flaw}"),
        None => "the record has no kernel name".to_owned(),
    };
    format!("{cause}; --skip-invalid (the option `skip_invalid`) leaves such dispatches out")
}

/// The end of a line of totals.
pub(super) fn skipped_clause(count: u64) -> String {
    match count {
        0 => String::new(),
        _ => format!(", skipped as invalid or nameless: {}", words::count(count)),
    }
}
