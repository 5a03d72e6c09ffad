//! Statistics of a kernel's durations.

use serde::Serialize;

use crate::model::KernelStats;

/// Turns the median absolute deviation of normal data into the standard error of its median,
/// times √n: 1.4826 · 1.2533.
pub(super) const MEDIAN_ERROR_PER_DEVIATION: f64 = 1.858;

/// The statistics of the durations of a kernel's calls, in nanoseconds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Statistics {
    calls: u64,
    total_ns: u128,
    mean_ns: f64,
    median_ns: Option<f64>,
    min_ns: u64,
    max_ns: u64,
    stddev_ns: f64,
    #[serde(skip)]
    median_deviation: f64,
}

impl Statistics {
    /// `durations` is not empty, and each is below 2^63.
    pub(super) fn of(mut durations: Vec<u64>) -> Self {
        let calls = durations.len() as u64;
        let total_ns = durations.iter().map(|&d| u128::from(d)).sum();
        let min_ns = durations.iter().copied().min().unwrap_or(0);
        let max_ns = durations.iter().copied().max().unwrap_or(0);
        let stddev_ns = standard_deviation(&durations, total_ns);

        // Doubling keeps medians, which may end in a half, exact integers.
        let twice_median = sum_of_middle_two(&mut durations) as u64;
        for duration in &mut durations {
            *duration = (2 * *duration).abs_diff(twice_median);
        }
        Self {
            calls,
            total_ns,
            mean_ns: total_ns as f64 / calls as f64,
            median_ns: Some(twice_median as f64 / 2.0),
            min_ns,
            max_ns,
            stddev_ns,
            median_deviation: sum_of_middle_two(&mut durations) as f64 / 4.0,
        }
    }

    pub(super) fn stated(stats: &KernelStats) -> Self {
        Self {
            calls: stats.calls,
            total_ns: stats.total_ns.into(),
            mean_ns: stats.total_ns as f64 / stats.calls as f64,
            median_ns: None,
            min_ns: stats.min_ns,
            max_ns: stats.max_ns,
            stddev_ns: stats.stddev_ns,
            median_deviation: 0.0,
        }
    }

    /// The statistics of several sets of calls together. Only one set keeps its median.
    pub(super) fn pooled(parts: &[Self]) -> Self {
        if let [only] = parts {
            return *only;
        }
        let calls = parts.iter().map(Self::calls).fold(0, u64::saturating_add);
        let total_ns = parts.iter().map(Self::total_ns).sum();
        let mean_ns = total_ns as f64 / calls as f64;
        let squares = |part: &Self| {
            let calls = part.calls as f64;
            part.stddev_ns.powi(2) * (calls - 1.0) + (part.mean_ns - mean_ns).powi(2) * calls
        };
        Self {
            calls,
            total_ns,
            mean_ns,
            median_ns: None,
            min_ns: parts.iter().map(Self::min_ns).min().unwrap_or(0),
            max_ns: parts.iter().map(Self::max_ns).max().unwrap_or(0),
            stddev_ns: (parts.iter().map(squares).sum::<f64>() / (calls as f64 - 1.0)).sqrt(),
            median_deviation: 0.0,
        }
    }

    /// Returns how many calls there were.
    pub fn calls(&self) -> u64 {
        self.calls
    }

    /// Returns the sum of the calls' durations.
    pub fn total_ns(&self) -> u128 {
        self.total_ns
    }

    /// Returns the mean duration.
    pub fn mean_ns(&self) -> f64 {
        self.mean_ns
    }

    /// Returns the middle duration, or the mean of the middle two. A `kernel_stats.csv` has no
    /// median: then this is NaN, and serialises as `null`.
    pub fn median_ns(&self) -> f64 {
        self.median_ns.unwrap_or(f64::NAN)
    }

    /// Returns the shortest duration.
    pub fn min_ns(&self) -> u64 {
        self.min_ns
    }

    /// Returns the longest duration.
    pub fn max_ns(&self) -> u64 {
        self.max_ns
    }

    /// Returns the sample standard deviation (divisor n − 1), or 0 for one call.
    pub fn stddev_ns(&self) -> f64 {
        self.stddev_ns
    }

    pub(super) fn mean_error(&self) -> f64 {
        self.stddev_ns / (self.calls as f64).sqrt()
    }

    pub(super) fn median_error(&self) -> Option<f64> {
        let error = MEDIAN_ERROR_PER_DEVIATION * self.median_deviation / (self.calls as f64).sqrt();
        self.median_ns.map(|_| error)
    }
}

/// For an odd count, twice the middle value.
fn sum_of_middle_two(values: &mut [u64]) -> u128 {
    let count = values.len();
    let (below, &mut upper, _) = values.select_nth_unstable(count / 2);
    let lower = below
        .iter()
        .copied()
        .max()
        .filter(|_| count.is_multiple_of(2));
    u128::from(lower.unwrap_or(upper)) + u128::from(upper)
}

/// Squares are taken about the mean's integer part, so that they are exact and nothing cancels.
fn standard_deviation(values: &[u64], total: u128) -> f64 {
    let count = values.len() as u128;
    if count < 2 {
        return 0.0;
    }
    let (centre, remainder) = (total / count, (total % count) as f64);
    let squares = || values.iter().map(|&v| centre.abs_diff(v.into()).pow(2));
    let sum = match squares().try_fold(0, u128::checked_add) {
        Some(exact) => exact as f64,
        None => squares().map(|square| square as f64).sum(),
    };
    ((sum - remainder * remainder / count as f64) / (count - 1) as f64).sqrt()
}
