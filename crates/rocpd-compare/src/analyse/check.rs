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

/// The settings of [`check`].
///
/// ```
/// use rocpd_compare::{CheckOptions, Dispatch, Field, Process, Profile, check};
///
/// let run = |name| Profile::from_processes([Process::new([Dispatch::new(1, name, 100, 900)])]);
/// let (mangled, demangled) = (run("_Z4gemmv")?, run("gemm()")?);
/// assert!(!check(&mangled, &demangled, &CheckOptions::new())?.passed());
/// assert!(check(&mangled, &demangled, &CheckOptions::new().ignore(Field::Name))?.passed());
/// # Ok::<(), rocpd_compare::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct CheckOptions {
    ignored: Vec<Field>,
}

impl CheckOptions {
    /// Creates options that compare every field that both sides have.
    pub fn new() -> Self {
        Self::default()
    }

    /// Leaves a field out of the comparison. Call it once for each such field. The start and the
    /// end cannot be left out. By default no field is.
    #[must_use]
    pub fn ignore(mut self, field: Field) -> Self {
        self.ignored.push(field);
        self
    }
}

/// Checks that two outputs of one run, such as its JSON and its database, hold the same dispatches
/// and copies.
///
/// If each side has one process, those two are compared. Otherwise processes are paired by guid if
/// both have one, or else by host and pid, with the init time where those are ambiguous. A process
/// that lacks these is paired by the start of its earliest dispatch. Dispatches are then paired by
/// id, and each copy must have an equal one on the other side.
///
/// A kernel's name also agrees with the name of its ROCTx range, which `rocprofv3 --kernel-rename`
/// writes to its CSV. If a side gives a launch size as one number, the products of x, y and z are
/// compared.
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
/// Differences are not errors: they give a report that has not [`passed`](CheckReport::passed). The
/// check fails with [`Malformed`](ErrorKind::Malformed) if a CSV row has no `Dispatch_Id`. It fails
/// with [`InvalidArgument`](ErrorKind::InvalidArgument) if a time is to be ignored, or if a profile
/// was read [`timings_only`](crate::ReadOptions::timings_only) or from a `kernel_stats.csv`.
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
