//! Whether two outputs of one run agree.

mod field;
mod finding;
mod pairing;
mod records;
mod report;

use core_tensor::ErrorKind;
use rayon::prelude::*;

pub use self::field::{Field, FieldValue, Mismatch};
pub use self::finding::{Finding, FindingKind, Side};
use self::report::Outcome;
pub use self::report::{CheckReport, RecordCounts};
use crate::{Profile, Result};

/// Settings of [`check`].
#[derive(Clone, Debug, Default)]
pub struct CheckOptions {
    ignored: Vec<Field>,
}

impl CheckOptions {
    /// Compares every field that both sides have.
    pub fn new() -> Self {
        Self::default()
    }

    /// Leaves a field out of the comparison. Call it once for each. The times cannot be left out.
    #[must_use]
    pub fn ignore(mut self, field: Field) -> Self {
        self.ignored.push(field);
        self
    }
}

/// Compares two outputs of one run record by record, in both directions.
///
/// Two sides of one process each are paired. Otherwise processes pair by guid if both have one;
/// else by host and pid, with the init time where those are ambiguous; and if one lacks those, by
/// the start of their earliest dispatch. Dispatches then pair by id, and copies by being equal.
///
/// A name also agrees with that of the dispatch's ROCTx range, which `rocprofv3 --kernel-rename`
/// writes to its CSV. Sizes are compared by their products if a side has no more.
///
/// ```
/// use rocpd_compare::{CheckOptions, Profile, check};
///
/// let json = Profile::open("tests/fixtures/results.json")?;
/// let database = Profile::open("tests/fixtures/results.db")?;
/// let report = check(&json, &database, &CheckOptions::new())?;
/// assert_eq!(report.to_string(), "PASSED: dispatches matched: 15, faults: 0");
/// # Ok::<(), rocpd_compare::Error>(())
/// ```
///
/// # Errors
/// Differences are no error, but a report that has not [`passed`](CheckReport::passed).
/// [`Malformed`](ErrorKind::Malformed) if a CSV row has no `Dispatch_Id`.
/// [`InvalidArgument`](ErrorKind::InvalidArgument) if a time is to be ignored, or a profile was
/// read [`timings_only`](crate::ReadOptions::timings_only).
pub fn check(left: &Profile, right: &Profile, options: &CheckOptions) -> Result<CheckReport> {
    if let Some(time) = options.ignored.iter().find(|f| Field::TIMES.contains(f)) {
        let message = format!("the field {time} cannot be ignored: times are always compared");
        return Err(core_tensor::Error::invalid_argument(message).into());
    }
    for profile in [left, right] {
        profile.require_dispatches("a check")?;
        profile.require_all_fields("a check")?;
        require_ids(profile)?;
    }

    let lists_copies = |side: &Profile| side.processes().iter().any(records::lists_copies);
    let both_list_copies = lists_copies(left) && lists_copies(right);
    let outcome = pairing::pair(left.processes(), right.processes())
        .into_par_iter()
        .map(|pair| records::compare(pair, &options.ignored, both_list_copies))
        .reduce(Outcome::default, Outcome::followed_by);
    Ok(CheckReport::new(left, right, outcome))
}

fn require_ids(profile: &Profile) -> core_tensor::Result<()> {
    for process in profile.processes() {
        if let Some(dispatch) = process.dispatches().iter().find(|d| d.id().is_none()) {
            let message = "the row has no Dispatch_Id, by which a check pairs dispatches";
            return Err(process.error_at(dispatch, ErrorKind::Malformed, message));
        }
    }
    Ok(())
}
