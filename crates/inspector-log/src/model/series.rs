//! The compact form in which a job's records are kept: text once, numbers per record.

use std::sync::Arc;

use core_tensor::Result;
use core_tensor::support::reserve;
use foldhash::HashMap;

use super::{Interner, Measurement, Operation, Origin, TimingSource};

/// What is kept of each record.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sample {
    pub(crate) sn: u64,
    pub(crate) size: u64,
    pub(crate) time_us: u64,
    pub(crate) algobw_gbs: f64,
    pub(crate) busbw_gbs: f64,
    pub(crate) timestamp_us: u64,
    /// The place among the file's records.
    position: u64,
}

impl Sample {
    pub(crate) fn is_measured(&self) -> bool {
        self.time_us > 0
    }

    /// Orders one process's records in time. Those of one batch share their timestamp.
    pub(crate) fn moment(&self) -> (u64, u64) {
        (self.timestamp_us, self.position)
    }
}

/// The records of one file that differ only in their [`Sample`]. There is at least one.
#[derive(Clone, Debug)]
pub(crate) struct Series {
    pub(crate) origin: Arc<Origin>,
    pub(crate) operation: Arc<Operation>,
    pub(crate) peer: Option<u64>,
    pub(crate) timing_source: TimingSource,
    pub(crate) samples: Vec<Sample>,
}

/// Sorts one file's records into series.
#[derive(Debug, Default)]
pub(crate) struct SeriesSet {
    pub(crate) origins: Interner<Origin>,
    pub(crate) operations: Interner<Operation>,
    places: HashMap<(usize, usize, Option<u64>, TimingSource), usize>,
    series: Vec<Series>,
    records: u64,
}

impl SeriesSet {
    /// Adds a record, whose origin and operation have these numbers in this set.
    pub(crate) fn push(&mut self, origin: usize, operation: usize, measurement: &Measurement) {
        let (samples, sample) = self.place(origin, operation, measurement);
        samples.push(sample);
    }

    /// Adds a record, or gives an error where [`push`](Self::push) would abort for lack of memory.
    #[inline]
    pub(crate) fn try_push(
        &mut self,
        origin: usize,
        operation: usize,
        measurement: &Measurement,
    ) -> Result<()> {
        let (samples, sample) = self.place(origin, operation, measurement);
        reserve(samples, 1, "the records of the logs")?;
        samples.push(sample);
        Ok(())
    }

    /// The next record's sample, and the samples that it belongs with.
    #[inline]
    fn place(
        &mut self,
        origin: usize,
        operation: usize,
        measurement: &Measurement,
    ) -> (&mut Vec<Sample>, Sample) {
        let key = (
            origin,
            operation,
            measurement.peer,
            measurement.timing_source,
        );
        let place = *self.places.entry(key).or_insert_with(|| {
            self.series.push(Series {
                origin: Arc::clone(&self.origins[origin]),
                operation: Arc::clone(&self.operations[operation]),
                peer: measurement.peer,
                timing_source: measurement.timing_source,
                samples: Vec::new(),
            });
            self.series.len() - 1
        });
        let sample = Sample {
            sn: measurement.sn,
            size: measurement.size,
            time_us: measurement.time_us,
            algobw_gbs: measurement.algobw_gbs,
            busbw_gbs: measurement.busbw_gbs,
            timestamp_us: measurement.timestamp_us,
            position: self.records,
        };
        self.records += 1;
        (&mut self.series[place].samples, sample)
    }

    pub(crate) fn finish(mut self) -> Vec<Series> {
        for series in &mut self.series {
            series.samples.shrink_to_fit();
        }
        self.series
    }
}
