//! The outcome of a gate.

use std::fmt;

use core_tensor::JsonFloat;
use core_tensor::support::words;
use serde::Serialize;

use super::reason::Reason;
use crate::{DiffReport, DiffRow};

/// Whether a change may be merged, and why not, as [`gate`](crate::gate) finds it.
///
/// It serialises with the fields of a [`DiffReport`] beside its own.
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
    /// Whether there is no reason to fail.
    pub fn passed(&self) -> bool {
        self.reasons.is_empty()
    }

    /// Why it failed: first what spoils the comparison, then the totals, then the kernels by the
    /// time that they add.
    pub fn reasons(&self) -> &[Reason] {
        &self.reasons
    }

    /// Returns a sentence for each thing that weakens the verdict, such as different GPUs or a
    /// kernel with too few calls. The warnings of both profiles are among them.
    pub fn warnings(&self) -> &[String] {
        self.comparison.warnings()
    }

    /// The judged kernels, their totals and the warnings. The rows that fail the gate come first,
    /// and with repeats the totals are those of one run.
    pub fn comparison(&self) -> &DiffReport {
        &self.comparison
    }

    /// The collectives, which are not judged and count in no total. This is empty if they were
    /// [to be judged](crate::GateOptions::judge_collectives).
    pub fn collectives(&self) -> &[DiffRow] {
        &self.collectives
    }

    /// The fraction by which the total may grow. Noise between repeats can raise it.
    pub fn total_limit(&self) -> f64 {
        self.total_limit
    }

    /// How many runs of the base side were compared.
    pub fn base_runs(&self) -> u64 {
        self.runs.base
    }

    /// How many runs of the new side were compared.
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
