//! How far an estimate of a kernel's time moved, and how far noise could move it.

use core_tensor::JsonFloat;
use serde::Serialize;

use super::options::DiffOptions;
use crate::Statistics;

/// How many standard errors a change must exceed.
pub(in crate::analyse) const SIGNIFICANCE: f64 = 3.0;

/// How far one statistic of a kernel's time, such as its mean, moved between two runs, and how far
/// it may move.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Change {
    #[serde(skip)]
    base_ns: f64,
    #[serde(skip)]
    new_ns: f64,
    difference_ns: f64,
    error_ns: f64,
    #[serde(serialize_with = "JsonFloat::serialize_f64")]
    limit_ns: f64,
}

/// The changes of each estimate that two sides allow.
#[derive(Clone, Copy)]
pub(in crate::analyse) struct Changes {
    pub(in crate::analyse) mean: Change,
    /// A `kernel_stats.csv` has no median.
    pub(in crate::analyse) median: Option<Change>,
    /// Only `gate` pairs calls.
    pub(in crate::analyse) paired: Option<Change>,
}

impl Changes {
    /// The errors describe the noise within the runs.
    pub(in crate::analyse) fn between(
        base: &Statistics,
        new: &Statistics,
        options: &DiffOptions,
    ) -> Self {
        let mean_error = base.mean_error().hypot(new.mean_error());
        let median = base
            .median_error()
            .zip(new.median_error())
            .map(|(one, other)| {
                Change::new(base.median_ns(), new.median_ns(), one.hypot(other), options)
            });
        Self {
            mean: Change::new(base.mean_ns(), new.mean_ns(), mean_error, options),
            median,
            paired: None,
        }
    }

    pub(in crate::analyse) fn all(&self) -> [Option<&Change>; 3] {
        [Some(&self.mean), self.median.as_ref(), self.paired.as_ref()]
    }
}

/// Of the changes of the mean, the median and the pairs: one that rose past its limit, or else the
/// one that went furthest for its limit. It comes with its name.
pub(in crate::analyse) fn weightiest(
    changes: [Option<&Change>; 3],
) -> Option<(&'static str, &Change)> {
    let weight =
        |(_, change): (_, &Change)| (change.rose(), change.difference_ns.abs() / change.limit_ns);
    let named = ["mean", "median", "paired"].into_iter().zip(changes);
    let present = named.filter_map(|(name, change)| Some((name, change?)));
    present.reduce(|best, next| {
        if weight(next) > weight(best) {
            next
        } else {
            best
        }
    })
}

impl Change {
    pub(in crate::analyse) fn new(
        base_ns: f64,
        new_ns: f64,
        error_ns: f64,
        options: &DiffOptions,
    ) -> Self {
        let change = Self {
            base_ns,
            new_ns,
            difference_ns: new_ns - base_ns,
            error_ns: 0.0,
            limit_ns: (options.threshold * base_ns).max(options.min_ns),
        };
        change.with_error_of_at_least(error_ns)
    }

    /// A change by the factor e^`shift`, where `error` is that of `shift`.
    pub(in crate::analyse) fn of_log_ratio(
        base_ns: f64,
        shift: f64,
        error: f64,
        options: &DiffOptions,
    ) -> Self {
        let error_ns = base_ns * (SIGNIFICANCE * error).exp_m1() / SIGNIFICANCE;
        Self::new(base_ns, base_ns * shift.exp(), error_ns, options)
    }

    pub(in crate::analyse) fn with_error_of_at_least(mut self, error_ns: f64) -> Self {
        self.error_ns = self.error_ns.max(error_ns);
        self.limit_ns = self.limit_ns.max(SIGNIFICANCE * error_ns);
        self
    }

    pub(in crate::analyse) fn rose(&self) -> bool {
        self.difference_ns > self.limit_ns
    }

    pub(in crate::analyse) fn fell(&self) -> bool {
        -self.difference_ns > self.limit_ns
    }

    /// Returns the value in the base run.
    pub fn base_ns(&self) -> f64 {
        self.base_ns
    }

    /// Returns the value in the new run.
    pub fn new_ns(&self) -> f64 {
        self.new_ns
    }

    /// Returns the new value minus the base value.
    pub fn difference_ns(&self) -> f64 {
        self.difference_ns
    }

    /// Returns the standard error of the difference: √(base error² + new error²).
    ///
    /// A mean's error is stddev / √n, and a median's is 1.858 · median(|x − median|) / √n. In a
    /// gate with repeats, the error between the runs takes its place if that is larger.
    pub fn error_ns(&self) -> f64 {
        self.error_ns
    }

    /// Returns the largest difference, up or down, that counts as no change.
    pub fn limit_ns(&self) -> f64 {
        self.limit_ns
    }
}
