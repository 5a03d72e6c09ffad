//! The rules that no single kernel can show.

use core_tensor::support::words;

use super::reason::{Reason, ReasonKind};
use super::repeats::{Repeats, error_between_runs, mean};
use crate::DiffOptions;
use crate::analyse::calls::Calls;
use crate::analyse::diff::missing_work::{self, Work};
use crate::analyse::diff::{Kernel, SIGNIFICANCE};

/// A gate fails if the calls that vanished took more than this share of the base's time.
const MAX_MISSING_SHARE: f64 = 0.5;

#[derive(Default)]
pub(super) struct WholeRun {
    /// The time of the judged kernels on each side, as the mean of its runs.
    pub(super) totals_ns: [u128; 2],
    /// The fraction by which the total may grow.
    pub(super) total_limit: f64,
    pub(super) reasons: Vec<Reason>,
    pub(super) warnings: Vec<String>,
}

impl WholeRun {
    pub(super) fn judge(
        kernels: &[&Kernel<'_>],
        repeats: &[Repeats; 2],
        options: &DiffOptions,
    ) -> Self {
        let mut whole = Self::default();
        whole.process_counts(repeats);
        whole.missing_work(kernels, repeats);
        whole.totals(kernels, repeats, options);
        whole
    }

    fn process_counts(&mut self, repeats: &[Repeats; 2]) {
        let first = repeats[0].processes[0];
        if repeats
            .iter()
            .flat_map(|side| &side.processes)
            .any(|&count| count != first)
        {
            let [base, new] = repeats
                .each_ref()
                .map(|side| words::listed(&side.processes, side.count()));
            let message = format!(
                "the numbers of processes differ: {base} in the base, and {new} in the new run"
            );
            self.reasons
                .push(Reason::new(ReasonKind::ProcessCount, message));
        }
    }

    /// Each new run is held against the mean of the base's, so that the others cannot cover for it.
    fn missing_work(&mut self, kernels: &[&Kernel<'_>], [base, new]: &[Repeats; 2]) {
        let mut of_runs = vec![Vec::new(); new.count()];
        for kernel in kernels {
            let usual = work(&base.split(&kernel.sides[0]).concat(), base.count());
            for (works, run) in of_runs.iter_mut().zip(new.split(&kernel.sides[1])) {
                works.push([usual, work(&run, 1)]);
            }
        }
        match of_runs
            .into_iter()
            .filter_map(missing_work::share)
            .reduce(f64::max)
        {
            Some(share) if share > MAX_MISSING_SHARE => {
                self.reasons.push(Reason::new(
                    ReasonKind::MissingWork,
                    missing_work::describe(share),
                ));
            }
            share => self.warnings.extend(share.map(missing_work::describe)),
        }
    }

    fn totals(&mut self, kernels: &[&Kernel<'_>], repeats: &[Repeats; 2], options: &DiffOptions) {
        let sides = [0, 1].map(|side| repeats[side].totals(kernels.iter().copied(), side));
        self.totals_ns = sides
            .each_ref()
            .map(|runs| runs.iter().flatten().sum::<u128>() / runs.len() as u128);
        let growth = |of_run: fn(&[u128]) -> u128| {
            let values = sides
                .each_ref()
                .map(|runs| runs.iter().map(|run| of_run(run) as f64).collect());
            Growth::new(&values, options)
        };
        let total = growth(|processes| processes.iter().sum());
        let busiest = growth(|processes| processes.iter().copied().max().unwrap_or(0));

        self.total_limit = total.limit;
        if total.limit > options.total_limit() {
            let limit = words::percent(total.limit);
            self.warnings.push(format!(
                "the repeats differ so much that the total may grow by {limit}"
            ));
        }
        let reason = total.reason(ReasonKind::Total, "the total kernel time");
        self.reasons.extend(
            reason.or_else(|| {
                busiest.reason(ReasonKind::SlowestRank, "the busiest rank's kernel time")
            }),
        );
    }
}

/// As fractions of the base's value.
struct Growth {
    actual: f64,
    limit: f64,
}

impl Growth {
    fn new(of_runs: &[Vec<f64>; 2], options: &DiffOptions) -> Self {
        let [base, new] = of_runs.each_ref().map(|values| mean(values));
        let noise = SIGNIFICANCE * error_between_runs(of_runs);
        Self {
            actual: (new - base) / base.max(1.0),
            limit: options.total_limit().max(noise / base.max(1.0)),
        }
    }

    fn reason(&self, kind: ReasonKind, what: &str) -> Option<Reason> {
        let [actual, limit] = [self.actual, self.limit].map(words::percent);
        (self.actual > self.limit).then(|| {
            Reason::new(
                kind,
                format!("{what} grew by {actual}, and may grow by {limit}"),
            )
        })
    }
}

fn work(lists: &[&Calls<'_>], runs: usize) -> Work {
    let per_run = |value: fn(&Calls<'_>) -> f64| {
        lists.iter().map(|calls| value(calls)).sum::<f64>() / runs as f64
    };
    Work {
        calls: per_run(|calls| calls.count() as f64),
        total_ns: per_run(|calls| calls.total_ns() as f64),
    }
}
