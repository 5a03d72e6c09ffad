//! The compact form in which a job's records are kept: text once, numbers per record.

use std::sync::Arc;

use core_tensor::Result;
use core_tensor::support::reserve;
use foldhash::HashMap;

use super::{Interner, Measurement, Operation, Origin, Period, TimingSource};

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

impl Series {
    /// From its first timestamp to its last.
    pub(crate) fn period(&self) -> Period {
        let timestamps = self.samples.iter().map(|sample| sample.timestamp_us);
        let (first, last) = timestamps.fold((u64::MAX, 0), |(first, last), time| {
            (first.min(time), last.max(time))
        });
        Period::between(first, last)
    }
}

/// How many operations each record stands for, to judge by the gaps in their sequence numbers.
/// The series are those of one rank that share a counter.
pub(crate) fn sampling_factor<'a>(series: impl IntoIterator<Item = &'a Series>) -> f64 {
    let (mut lowest, mut highest, mut count) = (u64::MAX, 0, 0.0);
    for sample in series.into_iter().flat_map(|series| &series.samples) {
        (lowest, highest) = (lowest.min(sample.sn), highest.max(sample.sn));
        count += 1.0;
    }
    ((highest.saturating_sub(lowest) + 1) as f64 / count).max(1.0)
}

/// The numbers of an origin and an operation, the peer and the timing source.
type SeriesKey = (usize, usize, Option<u64>, TimingSource);

/// Sorts one file's records into series.
#[derive(Debug, Default)]
pub(crate) struct SeriesSet {
    pub(crate) origins: Interner<Origin>,
    pub(crate) operations: Interner<Operation>,
    places: HashMap<SeriesKey, usize>,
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
    #[inline(always)]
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
        let place = self
            .places
            .get(&key)
            .copied()
            .unwrap_or_else(|| self.open(key));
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

    /// Starts a series, and returns its place.
    #[cold]
    fn open(&mut self, key: SeriesKey) -> usize {
        let ((origin, operation, peer, timing_source), place) = (key, self.series.len());
        self.series.push(Series {
            origin: Arc::clone(&self.origins[origin]),
            operation: Arc::clone(&self.operations[operation]),
            peer,
            timing_source,
            samples: Vec::new(),
        });
        self.places.insert(key, place);
        place
    }

    pub(crate) fn finish(mut self) -> Vec<Series> {
        for series in &mut self.series {
            series.samples.shrink_to_fit();
        }
        self.series
    }
}
