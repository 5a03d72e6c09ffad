//! The hardware counters of one kernel.

use std::collections::BTreeMap;

use core_tensor::JsonFloat;
use serde::Serialize;

use crate::Profile;
use crate::analyse::calls::Calls;

/// The statistics of one hardware counter over the calls of a kernel.
///
/// A call's value is the sum over the counter's instances, as in rocprofv3's CSV.
///
/// ```
/// use rocpd_compare::{Profile, ReadOptions, SummaryOptions, summary};
///
/// let options = ReadOptions::new().counters(true);
/// let profile = Profile::open_all(["tests/fixtures/counter_collection.csv"], &options)?;
/// let report = summary(&profile, &SummaryOptions::new())?;
/// let waves = &report.kernels()[0].counters()[0];
/// assert_eq!((waves.name(), waves.calls(), waves.mean()), ("SQ_WAVES", 2, 1536.0));
/// # Ok::<(), rocpd_compare::Error>(())
/// ```
#[derive(Clone, Debug, Serialize)]
pub struct CounterSummary {
    name: String,
    calls: u64,
    #[serde(serialize_with = "JsonFloat::serialize_f64")]
    total: f64,
    #[serde(serialize_with = "JsonFloat::serialize_f64")]
    mean: f64,
    #[serde(serialize_with = "JsonFloat::serialize_f64")]
    min: f64,
    #[serde(serialize_with = "JsonFloat::serialize_f64")]
    max: f64,
}

pub(super) fn summarise(profile: &Profile, lists: &[Calls<'_>]) -> Vec<CounterSummary> {
    let mut by_name: BTreeMap<_, Vec<f64>> = BTreeMap::new();
    for calls in lists {
        for counter in &profile.processes()[calls.process].counters {
            let values = calls
                .dispatches
                .iter()
                .filter_map(|d| counter.value(d.id()?));
            by_name.entry(&counter.name).or_default().extend(values);
        }
    }
    let summary = |(name, values): (&String, Vec<f64>)| {
        let total: f64 = values.iter().sum();
        Some(CounterSummary {
            name: name.clone(),
            calls: values.len() as u64,
            total,
            mean: total / values.len() as f64,
            min: values.iter().copied().reduce(f64::min)?,
            max: values.iter().copied().reduce(f64::max)?,
        })
    };
    by_name.into_iter().filter_map(summary).collect()
}

impl CounterSummary {
    /// Returns the counter's name, such as `SQ_WAVES`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Returns how many of the kernel's calls have a value. That can be fewer than all, since each
    /// pass of a run collects different counters.
    pub fn calls(&self) -> u64 {
        self.calls
    }

    /// Returns the sum of the calls' values. It means nothing for a counter that is a ratio.
    pub fn total(&self) -> f64 {
        self.total
    }

    /// Returns the mean of the calls' values.
    pub fn mean(&self) -> f64 {
        self.mean
    }

    /// Returns the least value of a call.
    pub fn min(&self) -> f64 {
        self.min
    }

    /// Returns the greatest value of a call.
    pub fn max(&self) -> f64 {
        self.max
    }
}
