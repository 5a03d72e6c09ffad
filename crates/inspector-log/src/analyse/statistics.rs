//! Exact statistics, defined as NumPy's are.

use core_tensor::JsonFloat;
use serde::{Serialize, Serializer};

const PERCENTS: [f64; 7] = [1.0, 5.0, 25.0, 50.0, 75.0, 95.0, 99.0];

/// The distribution of one quantity in a [`Group`](crate::Group).
///
/// Percentile q lies at position (count - 1) × q / 100 in the sorted values, and is interpolated
/// linearly between its neighbours.
///
/// ```
/// use inspector_log::{Job, RecordBuilder, Result, SummaryOptions};
///
/// let record = |time_us| RecordBuilder::new("AllReduce").time_us(time_us).build();
/// let job: Job = [100, 200, 600].into_iter().map(record).collect::<Result<_>>()?;
/// let report = job.summary(&SummaryOptions::new())?;
/// let times = report.groups()[0].exec_time_us();
/// assert_eq!((times.p50(), times.mean(), times.p75()), (200.0, 300.0, 400.0));
/// # Ok::<(), inspector_log::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Statistics {
    min: f64,
    max: f64,
    #[serde(serialize_with = "JsonFloat::serialize_f64")]
    mean: f64,
    #[serde(serialize_with = "serialize_optional")]
    std: Option<f64>,
    p1: f64,
    p5: f64,
    p25: f64,
    p50: f64,
    p75: f64,
    p95: f64,
    p99: f64,
}

fn serialize_optional<S: Serializer>(value: &Option<f64>, to: S) -> Result<S::Ok, S::Error> {
    value.map(JsonFloat).serialize(to)
}

impl Statistics {
    getters! {
        /// Returns the least value.
        min: f64,
        /// Returns the greatest value.
        max: f64,
        /// Returns the arithmetic mean.
        mean: f64,
        /// Returns the standard deviation with count - 1 as the divisor, or `None` if there is only
        /// one value.
        std: Option<f64>,
        /// Returns the 1st percentile.
        p1: f64,
        /// Returns the 5th percentile.
        p5: f64,
        /// Returns the lower quartile.
        p25: f64,
        /// Returns the median.
        p50: f64,
        /// Returns the upper quartile.
        p75: f64,
        /// Returns the 95th percentile.
        p95: f64,
        /// Returns the 99th percentile.
        p99: f64,
    }

    /// There must be at least one value, and none may be negative.
    pub(crate) fn of(values: Vec<f64>) -> Self {
        let count = values.len();
        let mean = values.iter().sum::<f64>() / count as f64;
        let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();

        // Floats that are not negative order like their bits, which compare faster.
        let mut bits: Vec<_> = values.into_iter().map(f64::to_bits).collect();
        let mut places = vec![0, count - 1];
        places.extend(
            PERCENTS
                .iter()
                .flat_map(|&percent| neighbours(count, percent).0),
        );
        places.sort_unstable();
        places.dedup();
        select(&mut bits, 0, &places);

        let sorted = |place: usize| f64::from_bits(bits[place]);
        let [p1, p5, p25, p50, p75, p95, p99] = PERCENTS.map(|q| percentile(count, q, sorted));
        Self {
            min: sorted(0),
            max: sorted(count - 1),
            mean,
            std: (count > 1).then(|| (squares / (count - 1) as f64).sqrt()),
            p1,
            p5,
            p25,
            p50,
            p75,
            p95,
            p99,
        }
    }
}

/// Puts at each of the ascending `places` what a sort would, for a fraction of its work. `values`
/// starts at place `offset`.
fn select(values: &mut [u64], offset: usize, places: &[usize]) {
    let (before, rest) = places.split_at(places.len() / 2);
    if let [middle, after @ ..] = rest {
        let (lower, _, upper) = values.select_nth_unstable(middle - offset);
        select(lower, offset, before);
        select(upper, middle + 1, after);
    }
}

/// The two places around a percentile, and how far it lies towards the second.
fn neighbours(count: usize, percent: f64) -> ([usize; 2], f64) {
    let position = (count - 1) as f64 * percent / 100.0;
    (
        [position as usize, position.ceil() as usize],
        position.fract(),
    )
}

fn percentile(count: usize, percent: f64, sorted: impl Fn(usize) -> f64) -> f64 {
    let ([low, high], fraction) = neighbours(count, percent);
    sorted(low) + (sorted(high) - sorted(low)) * fraction
}

/// Sorted values, for their median with and without one of them.
#[derive(Debug, Default)]
pub(crate) struct Sorted(Vec<f64>);

impl Sorted {
    pub(crate) fn new(values: impl IntoIterator<Item = f64>) -> Self {
        let mut sorted = Self::default();
        sorted.refill(values);
        sorted
    }

    pub(crate) fn refill(&mut self, values: impl IntoIterator<Item = f64>) {
        self.0.clear();
        self.0.extend(values);
        self.0.sort_unstable_by(f64::total_cmp);
    }

    pub(crate) fn median(&self) -> Option<f64> {
        self.percentile(50.0)
    }

    pub(crate) fn percentile(&self, percent: f64) -> Option<f64> {
        (!self.0.is_empty()).then(|| percentile(self.0.len(), percent, |place| self.0[place]))
    }

    /// The median of the others, where `value` is one of the values.
    pub(crate) fn median_without(&self, value: f64) -> Option<f64> {
        let other = |place: usize| self.0[place + usize::from(self.0[place] >= value)];
        (self.0.len() > 1).then(|| percentile(self.0.len() - 1, 50.0, other))
    }
}

/// A running mean and variance, by Welford's method.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Moments {
    pub(crate) count: u64,
    pub(crate) mean: f64,
    squares: f64,
}

impl Moments {
    pub(crate) fn add(&mut self, value: f64) {
        self.count += 1;
        let step = value - self.mean;
        self.mean += step / self.count as f64;
        self.squares += step * (value - self.mean);
    }

    /// It needs two values, and is otherwise not a number.
    pub(crate) fn variance(&self) -> f64 {
        self.squares / self.count.saturating_sub(1) as f64
    }

    /// The standard error of the mean. It needs two values.
    pub(crate) fn standard_error(&self) -> f64 {
        (self.variance() / self.count as f64).sqrt()
    }
}
