//! The outcome of a gate.

use std::fmt;

use core_tensor::JsonFloat;
use core_tensor::support::words;
use serde::Serialize;

use super::reason::Reason;
use crate::{DiffReport, DiffRow};

/// The verdict of [`gate`](crate::gate), with the reasons why it failed.
///
/// It serialises with the fields of a [`DiffReport`] beside its own.
///
/// ```
/// use rocpd_compare::{Dispatch, GateOptions, Process, Profile, ReasonKind, gate};
///
/// // The new code calls the kernel half as often again, and each call is as fast as before.
/// let run = |count: u64| {
///     let calls = (1..=count).map(|id| Dispatch::new(id, "gemm", id * 9000, id * 9000 + 5000));
///     Profile::from_processes([Process::new(calls)])
/// };
/// let report = gate(&run(20)?, &run(30)?, &GateOptions::new())?;
/// assert!(!report.passed());
/// assert_eq!(report.reasons()[0].kind(), ReasonKind::Total);
///
/// let row = &report.comparison().kernels()[0];
/// assert_eq!((row.growth_ns(), row.fails_gate()), (50_000, false));
/// # Ok::<(), rocpd_compare::Error>(())
/// ```
#[derive(Clone, Debug, Serialize)]
pub struct GateReport {
    #[serde(flatten)]
    pub(super) comparison: DiffReport,
    pub(super) reasons: Vec<Reason>,
    pub(super) collectives: Vec<DiffRow>,
    #[serde(serialize_with = "JsonFloat::serialize_f64")]
    pub(super) total_limit: f64,
    pub(super) runs: RunCounts,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub(super) struct RunCounts {
    pub(super) base: u64,
    pub(super) new: u64,
}

impl GateReport {
    /// Returns whether the change may be merged, which is so if there are no
    /// [`reasons`](Self::reasons).
    pub fn passed(&self) -> bool {
        self.reasons.is_empty()
    }

    /// Returns why the gate failed.
    ///
    /// Reasons that make the runs incomparable come first, then those about the totals, and then
    /// the slower kernels in order of the time that they add.
    pub fn reasons(&self) -> &[Reason] {
        &self.reasons
    }

    /// Returns a sentence for each thing that weakens the verdict, such as different GPUs or a
    /// kernel with too few calls. The warnings of both profiles are among them.
    pub fn warnings(&self) -> &[String] {
        self.comparison.warnings()
    }

    /// Returns the rows and totals of the judged kernels. The rows that fail the gate come first,
    /// and with repeats the totals are those of one run.
    pub fn comparison(&self) -> &DiffReport {
        &self.comparison
    }

    /// Returns the collectives, which are not judged and count in no total. This is empty if they
    /// were [to be judged](crate::GateOptions::judge_collectives).
    pub fn collectives(&self) -> &[DiffRow] {
        &self.collectives
    }

    /// Returns the fraction by which the total may grow. Noise between repeats can raise it.
    pub fn total_limit(&self) -> f64 {
        self.total_limit
    }

    /// Returns how many runs of the base side were compared.
    pub fn base_runs(&self) -> u64 {
        self.runs.base
    }

    /// Returns how many runs of the new side were compared.
    pub fn new_runs(&self) -> u64 {
        self.runs.new
    }
}

impl fmt::Display for GateReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(words::verdict(self.passed()))?;
        let Some((first, others)) = self.reasons.split_first() else {
            return Ok(());
        };
        write!(f, ": {first}")?;
        words::and_more(others.len()).map_or(Ok(()), |more| write!(f, ", {more}"))
    }
}
