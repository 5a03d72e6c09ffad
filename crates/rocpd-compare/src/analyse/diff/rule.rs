//! The rule that tells a change from noise.

use std::fmt;

use core_tensor::JsonFloat;
use serde::Serialize;

use crate::{DiffOptions, Statistics};

/// How many standard errors a change must exceed.
const SIGNIFICANCE: f64 = 3.0;

/// What became of a kernel between two runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Verdict {
    /// Its mean or its median rose by more than the limit.
    Slower,
    /// Neither did, and one of them fell by more than the limit.
    Faster,
    /// Both stayed within their limits.
    Same,
    /// It would be slower or faster, but a side has too few calls.
    Inconclusive,
    /// Only the new run has it.
    Added,
    /// Only the base run has it.
    Removed,
}

/// How far a kernel's mean or median moved, and how far it may.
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

impl Verdict {
    /// Every verdict, in the order of the report's `counts`.
    pub const ALL: &[Self] = &[
        Self::Slower,
        Self::Faster,
        Self::Same,
        Self::Inconclusive,
        Self::Added,
        Self::Removed,
    ];

    pub(super) fn of(changes: [Change; 2], fewest_calls: u64, options: &DiffOptions) -> Self {
        let verdict = if changes.iter().any(|c| c.difference_ns > c.limit_ns) {
            Self::Slower
        } else if changes.iter().any(|c| -c.difference_ns > c.limit_ns) {
            Self::Faster
        } else {
            return Self::Same;
        };
        if fewest_calls < options.min_calls {
            Self::Inconclusive
        } else {
            verdict
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // serde's `Serializer` for formatters prints a variant's JSON name.
        self.serialize(f)
    }
}

impl Change {
    /// The changes of the mean and of the median.
    pub(super) fn both(base: &Statistics, new: &Statistics, options: &DiffOptions) -> [Self; 2] {
        type Estimate = fn(&Statistics) -> f64;
        let change = |value: Estimate, error: Estimate| {
            let error_ns = error(base).hypot(error(new));
            let relative_limit = options.threshold * value(base);
            Self {
                base_ns: value(base),
                new_ns: value(new),
                difference_ns: value(new) - value(base),
                error_ns,
                limit_ns: relative_limit
                    .max(options.min_ns)
                    .max(SIGNIFICANCE * error_ns),
            }
        };
        [
            change(Statistics::mean_ns, Statistics::mean_error),
            change(Statistics::median_ns, Statistics::median_error),
        ]
    }

    /// The value in the base run.
    pub fn base_ns(&self) -> f64 {
        self.base_ns
    }

    /// The value in the new run.
    pub fn new_ns(&self) -> f64 {
        self.new_ns
    }

    /// The new value minus the base value.
    pub fn difference_ns(&self) -> f64 {
        self.difference_ns
    }

    /// The standard error of the difference: √(base error² + new error²).
    ///
    /// A mean's error is stddev / √n, and a median's is 1.858 · median(|x − median|) / √n.
    pub fn error_ns(&self) -> f64 {
        self.error_ns
    }

    /// The largest difference, up or down, that counts as no change.
    pub fn limit_ns(&self) -> f64 {
        self.limit_ns
    }
}
