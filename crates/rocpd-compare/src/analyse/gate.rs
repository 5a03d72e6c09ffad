//! Whether a change may be merged.

mod collectives;
mod kernel;
mod options;
mod reason;
mod repeats;
mod report;
mod sample;
mod whole_run;

use std::cmp::Reverse;

use core_tensor::support::words;
use rayon::prelude::*;

use self::collectives::{CollectiveTimes, is_collective};
use self::kernel::{Doubt, Judge, Judgement};
pub use self::options::GateOptions;
pub use self::reason::{Reason, ReasonKind};
use self::repeats::Repeats;
pub use self::report::GateReport;
use self::report::RunCounts;
use self::whole_run::WholeRun;
use super::calls::Calls;
use super::diff::{Comparison, Kernel, require_limit, warnings};
use crate::{DiffReport, DiffRow, Profile, Result};

/// Decides whether the new run is as fast as the base run, for a check in CI.
///
/// It compares each kernel as [`diff`](crate::diff) does, and also call by call and on the slowest
/// rank. A slower kernel fails only if it adds [enough time to matter](GateOptions::min_share). The
/// run as a whole fails if its total grew, or if work or processes are missing. [`ReasonKind`]
/// lists the rules. Collectives are set apart, since their time includes waiting for other ranks.
///
/// Several runs on a side give the noise between runs. Declare them with
/// [`Profile::from_repeats`]. Otherwise processes that do not overlap in time are taken for
/// repeats.
///
/// ```
/// use rocpd_compare::{Dispatch, GateOptions, Process, Profile, ReasonKind, gate};
///
/// let run = |name: &str, ns: u64| {
///     let calls = (1..=20).map(|id| Dispatch::new(id, name, id * 10_000, id * 10_000 + ns));
///     Profile::from_processes([Process::new(calls)])
/// };
/// let report = gate(&run("gemm", 2000)?, &run("gemm", 2020)?, &GateOptions::new())?;
/// assert!(report.passed());
///
/// let report = gate(&run("gemm", 2000)?, &run("gemm", 2160)?, &GateOptions::new())?;
/// assert_eq!(report.reasons()[0].kind(), ReasonKind::SlowerKernel);
/// assert_eq!(report.reasons()[0].kernel(), Some("gemm"));
/// # Ok::<(), rocpd_compare::Error>(())
/// ```
///
/// # Errors
/// A regression is not an error: it gives a report that has not [`passed`](GateReport::passed). The
/// gate fails with [`FailedCheck`](crate::ErrorKind::FailedCheck) if a side has no dispatch, or has
/// one that is invalid or has no name and is not to be skipped. It fails with
/// [`InvalidArgument`](crate::ErrorKind::InvalidArgument) for a limit that is negative or not
/// finite, for grouping by process, and for grouping by launch if the launch sizes were not read.
pub fn gate(base: &Profile, new: &Profile, options: &GateOptions) -> Result<GateReport> {
    require_limit("minimum share", options.min_share)?;
    let profiles = [base, new];
    let mut comparison = Comparison::new(profiles, &options.diff, true)?;
    comparison.kernels.par_iter_mut().for_each(|kernel| {
        kernel
            .sides
            .iter_mut()
            .flatten()
            .for_each(Calls::sort_by_launch);
    });

    let mut notes = Vec::new();
    let repeats = [(0, "base"), (1, "new")].map(|(side, name)| {
        Repeats::of(profiles[side], &comparison.kernels, side).unwrap_or_else(|| {
            notes.push(format!(
                "{name}: the runs have different kernels, so they count as one run, not as repeats"
            ));
            Repeats::pooled(profiles[side])
        })
    });
    let gate = Gate {
        profiles,
        options,
        collective_times: [0, 1].map(|side| CollectiveTimes::of(&comparison.kernels, side)),
        comparison: &comparison,
    };
    let mut report = gate.judge(&repeats);

    // An earlier run of the old code, left in the folder, would pass for noise.
    if report.passed() && repeats[1].count() > 1 && !new.runs.are_declared {
        let latest = gate.judge(&[repeats[0].clone(), Repeats::latest(new)]);
        if !latest.passed() {
            report = latest;
            notes.push(
                "new: the latest run fails by itself, so only that one is shown; if the earlier \
                 ones are repeats of the same code, name each with --repeats"
                    .to_owned(),
            );
        }
    }
    let common = warnings::common(profiles, &options.diff, &report.comparison);
    report
        .comparison
        .warnings
        .splice(0..0, common.into_iter().chain(notes));
    Ok(report)
}

struct Gate<'a> {
    profiles: [&'a Profile; 2],
    options: &'a GateOptions,
    comparison: &'a Comparison<'a>,
    collective_times: [CollectiveTimes; 2],
}

impl Gate<'_> {
    fn judge(&self, repeats: &[Repeats; 2]) -> GateReport {
        let is_judged =
            |kernel: &&Kernel<'_>| self.options.judge_collectives || !is_collective(kernel);
        let (judged, set_apart): (Vec<_>, Vec<_>) =
            self.comparison.kernels.iter().partition(is_judged);
        let whole = WholeRun::judge(&judged, repeats, &self.options.diff);
        let judge = Judge {
            options: self.options,
            repeats,
            collective_times: &self.collective_times,
            base_ns: whole.totals_ns[0] as f64,
        };
        let judgements = |kernels: &[&Kernel<'_>], is_judged| {
            let mut all: Vec<_> = kernels
                .par_iter()
                .filter_map(|kernel| judge.kernel(kernel, is_judged))
                .collect();
            all.sort_by_key(|Judgement { row, .. }| Reverse((row.fails_gate(), row.growth_ns())));
            all
        };
        let (judged, set_apart) = (judgements(&judged, true), judgements(&set_apart, false));

        let mut reasons = whole.reasons;
        reasons.extend(self.nothing_to_compare(&judged));
        reasons.extend(self.slower_kernels(&judged));
        reasons.sort_by_key(Reason::kind);
        let mut warnings = whole.warnings;
        for doubt in [Doubt::FewCalls, Doubt::Contention] {
            warnings.extend(doubt.warning(&judged));
        }

        let rows = |judgements: Vec<Judgement>| {
            judgements
                .into_iter()
                .map(|judgement| judgement.row)
                .collect()
        };
        let mut comparison = DiffReport::new(
            rows(judged),
            whole.totals_ns,
            self.comparison.skipped,
            &self.options.diff,
        );
        comparison.passed = reasons.is_empty();
        comparison.exceeds_total_threshold = reasons
            .iter()
            .any(|reason| reason.kind() == ReasonKind::Total);
        comparison.warnings = warnings;
        GateReport {
            comparison,
            reasons,
            collectives: rows(set_apart),
            total_limit: whole.total_limit,
            runs: RunCounts {
                base: repeats[0].count() as u64,
                new: repeats[1].count() as u64,
            },
        }
    }

    fn nothing_to_compare(&self, judged: &[Judgement]) -> Option<Reason> {
        let any =
            |is_so: fn(&DiffRow) -> bool| judged.iter().any(|judgement| is_so(&judgement.row));
        let [base, new] = self.profiles;
        if base.process_shared_with(new).is_some() {
            let message = "both sides hold the same process, which is compared with itself";
            return Some(Reason::new(ReasonKind::SameProcess, message));
        }
        let has_base = any(|row| row.base_statistics().is_some());
        if !has_base || !any(|row| row.new_statistics().is_some()) {
            let message = "a run has nothing but collectives; --judge-collectives judges those";
            return Some(Reason::new(ReasonKind::OnlyCollectives, message));
        }
        let message = "the runs have no kernel in common";
        (!any(|row| row.mean_change().is_some()))
            .then(|| Reason::new(ReasonKind::NoCommonKernel, message))
    }

    fn slower_kernels(&self, judged: &[Judgement]) -> Vec<Reason> {
        let mut failing: Vec<_> = judged
            .iter()
            .filter(|judgement| judgement.row.fails_gate())
            .collect();
        failing.sort_by(|one, other| other.share.total_cmp(&one.share));
        let together: f64 = judged
            .iter()
            .map(|judgement| judgement.share_of_all_ranks)
            .sum();
        if failing.is_empty() && together > self.options.diff.threshold.max(self.options.min_share)
        {
            let message = format!(
                "many kernels got slower, and together add {} to the total",
                words::percent(together)
            );
            return vec![Reason::new(ReasonKind::SlowerKernels, message)];
        }
        failing.into_iter().map(Judgement::reason).collect()
    }
}
