//! Compares a kernel's calls on two sides, with the noise within runs and between them.

use super::repeats::{error_between_runs, mean};
use crate::analyse::calls::Calls;
use crate::analyse::diff::{Change, Changes};
use crate::analyse::statistics::MEDIAN_ERROR_PER_DEVIATION;
use crate::{DiffOptions, Statistics};

/// The median and its spread need this many pairs.
const MIN_PAIRS: usize = 3;
/// A kernel's fastest calls are this share of all, and so are its slowest.
const EXTREME_SHARE: f64 = 0.01;
/// How many times the threshold the fastest calls must have moved to count by themselves.
const FASTEST_THRESHOLDS: f64 = 3.0;

/// A kernel's calls on one side.
pub(super) struct Sample<'a> {
    /// The calls in each process, for each run that has any.
    runs: Vec<Vec<&'a Calls<'a>>>,
    pub(super) lists: Vec<&'a Calls<'a>>,
}

impl<'a> Sample<'a> {
    pub(super) fn new(mut runs: Vec<Vec<&'a Calls<'a>>>) -> Self {
        runs.retain(|run| !run.is_empty());
        Self {
            lists: runs.concat(),
            runs,
        }
    }

    pub(super) fn has_several_ranks(&self) -> bool {
        self.lists.len() > self.runs.len()
    }

    /// The calls of each run's process with the largest mean.
    pub(super) fn slowest_rank(&self) -> Self {
        let slowest = |run: &Vec<&'a Calls<'a>>| {
            let with_means = run.iter().map(|&calls| (calls.mean_ns(), calls));
            Vec::from_iter(
                with_means
                    .max_by(|a, b| a.0.total_cmp(&b.0))
                    .map(|(_, calls)| calls),
            )
        };
        Self::new(self.runs.iter().map(slowest).collect())
    }

    pub(super) fn statistics(&self) -> Statistics {
        Calls::statistics(self.lists.iter().copied())
    }

    pub(super) fn runs(&self) -> usize {
        self.runs.len()
    }

    /// For each place in the order of launch, the mean logarithm of the duration over all
    /// processes.
    fn logarithms(&self, places: usize) -> Vec<f64> {
        let mut means = vec![0.0; places];
        for calls in &self.lists {
            for (mean, &duration) in means.iter_mut().zip(&calls.durations) {
                *mean += logarithm(duration) / self.lists.len() as f64;
            }
        }
        means
    }

    /// The mean without the slowest calls, or at least without one, if enough are left.
    pub(super) fn trimmed_mean(&self) -> Option<f64> {
        let mut durations = self.durations();
        let kept = durations.len() - (durations.len() as f64 * EXTREME_SHARE).ceil() as usize;
        (kept >= MIN_PAIRS).then(|| {
            let (faster, ..) = durations.select_nth_unstable(kept);
            faster.iter().map(|&ns| ns as f64).sum::<f64>() / kept as f64
        })
    }

    fn fastest_calls(&self) -> u64 {
        let mut durations = self.durations();
        let place = (durations.len() as f64 * EXTREME_SHARE) as usize;
        *durations.select_nth_unstable(place).1
    }

    fn durations(&self) -> Vec<u64> {
        self.lists
            .iter()
            .flat_map(|calls| &calls.durations)
            .copied()
            .collect()
    }
}

/// Both samples have calls, and `statistics` are theirs.
pub(super) fn changes(
    samples: [&Sample<'_>; 2],
    statistics: [&Statistics; 2],
    options: &DiffOptions,
) -> Changes {
    let mut changes = Changes::between(statistics[0], statistics[1], options);
    changes.paired = paired(samples, statistics[0].median_ns(), options);
    if samples.iter().any(|sample| sample.runs() > 1) {
        let of_runs = samples.map(|sample| {
            Vec::from_iter(
                sample
                    .runs
                    .iter()
                    .map(|run| Calls::statistics(run.iter().copied())),
            )
        });
        let widened = |change: Change, estimate: fn(&Statistics) -> f64| {
            let values = of_runs
                .each_ref()
                .map(|runs| runs.iter().map(estimate).collect());
            change.with_error_of_at_least(error_between_runs(&values))
        };
        changes.mean = widened(changes.mean, Statistics::mean_ns);
        changes.median = changes
            .median
            .map(|change| widened(change, Statistics::median_ns));
    }
    changes
}

/// A kernel's problem sizes come in the same order in every run. Pairing its calls keeps their
/// differences from being taken for noise.
fn paired(samples: [&Sample<'_>; 2], base_ns: f64, options: &DiffOptions) -> Option<Change> {
    let pairs = fewest_durations(samples);
    let mut lists = samples.iter().flat_map(|sample| &sample.lists);
    if pairs < MIN_PAIRS || lists.any(|calls| calls.durations.len() != pairs) {
        return None;
    }
    let mut ratios = log_ratios(samples, pairs);
    let shift = median(&mut ratios);
    let mut deviations: Vec<_> = ratios.iter().map(|ratio| (ratio - shift).abs()).collect();
    let within_runs = MEDIAN_ERROR_PER_DEVIATION * median(&mut deviations) / (pairs as f64).sqrt();

    let mean_logarithm = |run: &Vec<&Calls<'_>>| {
        let durations = run.iter().flat_map(|calls| &calls.durations);
        mean(&Vec::from_iter(durations.copied().map(logarithm)))
    };
    let of_runs = samples.map(|sample| sample.runs.iter().map(mean_logarithm).collect());
    let error = within_runs.max(error_between_runs(&of_runs));
    Some(Change::of_log_ratio(base_ns, shift, error, options))
}

/// Whether nearly all calls got slower, or even the fastest did. A collective that runs beside a
/// kernel slows many of its calls for several steps at a time, but leaves some untouched.
pub(super) fn is_slower_throughout(samples: [&Sample<'_>; 2], options: &DiffOptions) -> bool {
    let mut ratios = log_ratios(samples, fewest_durations(samples));
    if ratios.is_empty() {
        return true;
    }
    let threshold = options.threshold.ln_1p();
    let place = ratios.len() / 4;
    let lower_quartile = *ratios.select_nth_unstable_by(place, f64::total_cmp).1;
    let [base, new] = samples.map(|sample| logarithm(sample.fastest_calls()));
    lower_quartile > threshold || new - base > FASTEST_THRESHOLDS * threshold
}

fn fewest_durations(samples: [&Sample<'_>; 2]) -> usize {
    let lists = samples.iter().flat_map(|sample| &sample.lists);
    lists.map(|calls| calls.durations.len()).min().unwrap_or(0)
}

fn log_ratios(samples: [&Sample<'_>; 2], places: usize) -> Vec<f64> {
    let [base, new] = samples.map(|sample| sample.logarithms(places));
    new.iter().zip(base).map(|(new, base)| new - base).collect()
}

fn logarithm(duration: u64) -> f64 {
    (duration.max(1) as f64).ln()
}

fn median(values: &mut [f64]) -> f64 {
    values.sort_unstable_by(f64::total_cmp);
    f64::midpoint(values[(values.len() - 1) / 2], values[values.len() / 2])
}
