//! Judges one kernel.

use core_tensor::support::words;

use super::collectives::CollectiveTimes;
use super::options::GateOptions;
use super::reason::{Reason, ReasonKind};
use super::repeats::Repeats;
use super::sample::{self, Sample};
use crate::analyse::diff::{Kernel, weightiest};
use crate::{DiffRow, Statistics, Verdict};

/// A kernel shares its GPU with collectives if this share of its calls runs beside one.
const CONTENDED_SHARE: f64 = 0.25;

/// A kernel that adds or saves less than this share of the total is not worth listing.
const TINY_SHARE: f64 = 0.001;

pub(super) struct Judge<'a> {
    pub(super) options: &'a GateOptions,
    pub(super) repeats: &'a [Repeats; 2],
    pub(super) collective_times: &'a [CollectiveTimes; 2],
    /// The time of the judged kernels in one run of the base.
    pub(super) base_ns: f64,
}

pub(super) struct Judgement {
    pub(super) row: DiffRow,
    /// The time that the kernel adds by being slower, as a share of the base's total.
    pub(super) share: f64,
    /// The part of `share` that all ranks add, and not only the slowest.
    pub(super) share_of_all_ranks: f64,
    /// Why it is inconclusive, if it would otherwise fail the gate.
    pub(super) doubt: Option<Doubt>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Doubt {
    FewCalls,
    Contention,
}

impl Doubt {
    pub(super) fn warning(self, judgements: &[Judgement]) -> Option<String> {
        let cause = match self {
            Self::FewCalls => "there are too few calls",
            Self::Contention => "only some calls got slower and a collective ran beside them",
        };
        let count = judgements
            .iter()
            .filter(|judgement| judgement.doubt == Some(self))
            .count();
        let kernels = words::counted(count, "kernel");
        (count > 0).then(|| format!("{kernels} took longer, which is inconclusive since {cause}"))
    }
}

impl Judgement {
    pub(super) fn reason(&self) -> Reason {
        let change = self.row.deciding_change();
        let slower = change.map_or(0.0, |(_, change)| {
            change.difference_ns() / change.base_ns().max(1.0)
        });
        let [slower, share] = [slower, self.share].map(words::percent);
        let message = match self.row.slowest_rank_change {
            Some(_) => format!(
                "a kernel is {slower} slower on the slowest rank, and adds {share} to a rank's time"
            ),
            None => format!("a kernel is {slower} slower, and adds {share} to the total"),
        };
        let mut reason = Reason::new(ReasonKind::SlowerKernel, message);
        reason.kernel = Some(self.row.group().name().to_owned());
        reason
    }
}

impl Judge<'_> {
    /// `None` if only runs that are left out have the kernel.
    pub(super) fn kernel(&self, kernel: &Kernel<'_>, is_judged: bool) -> Option<Judgement> {
        let options = &self.options.diff;
        let [base, new] =
            [0, 1].map(|side| Sample::new(self.repeats[side].split(&kernel.sides[side])));
        if base.lists.is_empty() && new.lists.is_empty() {
            return None;
        }
        let mut row = DiffRow::new(
            &kernel.group,
            [&base.lists, &new.lists],
            options,
            |one, other| sample::changes([&base, &new], [one, other], options),
        );
        row.runs = self.repeats.each_ref().map(Repeats::count);
        row.fails_gate = Some(false);
        let mut judgement = Judgement {
            row,
            share: 0.0,
            share_of_all_ranks: 0.0,
            doubt: None,
        };
        if is_judged {
            self.all_ranks(&mut judgement, [&base, &new]);
            if judgement.share <= self.options.min_share
                && base.has_several_ranks()
                && new.has_several_ranks()
            {
                self.slowest_rank(&mut judgement, [&base.slowest_rank(), &new.slowest_rank()]);
            }
            let fails = judgement.row.verdict == Verdict::Slower
                && judgement.share >= self.options.min_share;
            judgement.row.fails_gate = Some(fails);
            let movement = judgement.row.growth_ns().abs() as f64;
            judgement.row.is_tiny = !fails && movement < TINY_SHARE * self.base_ns;
        }
        Some(judgement)
    }

    fn all_ranks(&self, judgement: &mut Judgement, samples: [&Sample<'_>; 2]) {
        let row = &mut judgement.row;
        let Some((base, new)) = row.base_statistics().zip(row.new_statistics()) else {
            return;
        };
        let share = self.share(samples, [base, new], self.repeats[1].count());
        let doubt = match row.verdict {
            Verdict::Inconclusive => Doubt::FewCalls,
            Verdict::Slower if self.may_be_contention(samples, share) => Doubt::Contention,
            Verdict::Slower => {
                (judgement.share, judgement.share_of_all_ranks) = (share, share);
                return;
            }
            _ => return,
        };
        row.verdict = Verdict::Inconclusive;
        judgement.doubt = Some(doubt).filter(|_| share > self.options.min_share);
    }

    /// A job waits for its slowest rank, so what that loses, every rank loses.
    fn slowest_rank(&self, judgement: &mut Judgement, samples: [&Sample<'_>; 2]) {
        let options = &self.options.diff;
        let [base, new] = samples.map(Sample::statistics);
        let changes = sample::changes(samples, [&base, &new], options);
        let ranks = self.repeats[1].processes.iter().copied().max().unwrap_or(1);
        let share = self.share(samples, [&base, &new], samples[1].runs()) * ranks as f64;
        if Verdict::of(&changes, base.calls().min(new.calls()), options) == Verdict::Slower
            && share >= self.options.min_share
            && !self.may_be_contention(samples, share)
        {
            judgement.row.verdict = Verdict::Slower;
            judgement.row.slowest_rank_change =
                weightiest(changes.all()).map(|(_, &change)| change);
            (judgement.share, judgement.doubt) = (share, None);
        }
    }

    /// One very long call in the base, such as a warm-up, would hide what all others add.
    fn share(
        &self,
        samples: [&Sample<'_>; 2],
        [base, new]: [&Statistics; 2],
        new_runs: usize,
    ) -> f64 {
        let trimmed = samples[0].trimmed_mean().zip(samples[1].trimmed_mean());
        let per_call = trimmed
            .map_or(0.0, |(base, new)| new - base)
            .max(new.mean_ns() - base.mean_ns());
        let added_ns = per_call * new.calls() as f64 / new_runs as f64;
        added_ns.max(0.0) / self.base_ns.max(1.0)
    }

    /// Growth beyond the threshold of the whole run counts whatever its cause.
    fn may_be_contention(&self, samples: [&Sample<'_>; 2], share: f64) -> bool {
        let is_contended = |side: usize| {
            self.collective_times[side].overlapping_share(&samples[side].lists) >= CONTENDED_SHARE
        };
        share < self.options.diff.threshold
            && (is_contended(0) || is_contended(1))
            && !sample::is_slower_throughout(samples, &self.options.diff)
    }
}
