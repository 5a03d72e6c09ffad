//! The hardware counters of one kernel.

use std::collections::BTreeMap;

use core_tensor::JsonFloat;
use serde::Serialize;

use crate::Profile;
use crate::analyse::calls::Calls;

/// One hardware counter over the calls of a kernel. A call's value is the sum over the counter's
/// instances, as in rocprofv3's CSV.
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
    /// The counter's name, such as `SQ_WAVES`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// How many of the kernel's calls have a value. Each pass of a run collects other counters.
    pub fn calls(&self) -> u64 {
        self.calls
    }

    /// The sum of those values. It means nothing for a counter that is a ratio.
    pub fn total(&self) -> f64 {
        self.total
    }

    /// The total divided by the calls.
    pub fn mean(&self) -> f64 {
        self.mean
    }

    /// The least value of a call.
    pub fn min(&self) -> f64 {
        self.min
    }

    /// The greatest value of a call.
    pub fn max(&self) -> f64 {
        self.max
    }
}
