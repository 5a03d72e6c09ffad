//! A time axis that all hosts can share, although their clocks differ.

use foldhash::HashMap;

use super::axis::Axis;
use super::chart::Bins;
use crate::{Job, Process};

/// Time is counted from each process's own first record.
pub(super) struct Timeline<'a> {
    starts_us: HashMap<&'a Process, u64>,
    /// The longest log, in `unit`.
    length: f64,
    unit: (f64, &'static str),
}

impl<'a> Timeline<'a> {
    pub(super) fn of(job: &'a Job) -> Self {
        let mut spans: HashMap<_, (u64, u64)> = HashMap::default();
        for series in job.series() {
            let span = spans.entry(&series.origin.process).or_insert((u64::MAX, 0));
            for sample in &series.samples {
                *span = (
                    span.0.min(sample.timestamp_us),
                    span.1.max(sample.timestamp_us),
                );
            }
        }
        let length_us = spans
            .values()
            .map(|(start, end)| end - start)
            .fold(1, u64::max) as f64;
        let unit = match length_us {
            ..1e6 => (1e3, "ms"),
            ..6e8 => (1e6, "s"),
            ..3.6e10 => (6e7, "min"),
            _ => (3.6e9, "h"),
        };
        Self {
            starts_us: spans
                .into_iter()
                .map(|(process, span)| (process, span.0))
                .collect(),
            length: length_us / unit.0,
            unit,
        }
    }

    /// Turns a process's timestamps into places on the axis.
    pub(super) fn clock(&self, process: &Process) -> impl Fn(u64) -> f64 + use<> {
        let (start_us, unit_us) = (self.starts_us[process], self.unit.0);
        move |timestamp_us| (timestamp_us - start_us) as f64 / unit_us
    }

    pub(super) fn bins(&self, count: usize) -> Bins {
        Bins::new(0.0..self.length, count)
    }

    pub(super) fn axis(&self) -> Axis {
        let title = format!("time since each process's first record ({})", self.unit.1);
        Axis::linear(&title, 0.0, self.length)
    }
}
