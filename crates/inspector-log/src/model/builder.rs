//! Records that come from somewhere else than a log.

use std::sync::Arc;

use core_tensor::Error;

use super::{
    Cell, MAX_INTEGER, Measurement, Operation, Origin, Process, RECORD_COLUMNS, Record,
    TimingSource, record_cells,
};

/// A builder of [`Record`]s from your own numbers, so that the analyses can run on them.
///
/// The record's bandwidths are computed from its size and time by the plugin's formulas.
///
/// ```
/// use inspector_log::RecordBuilder;
///
/// let record = RecordBuilder::new("AllReduce")
///     .comm("0x1f", 4, 2)
///     .rank(3)
///     .process("node-b", 4201)
///     .size(1_000_000)
///     .time_us(100)
///     .build()?;
/// assert_eq!((record.algobw_gbs(), record.busbw_gbs()), (10.0, 15.0));
/// # Ok::<(), inspector_log::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct RecordBuilder {
    origin: Origin,
    operation: Operation,
    measurement: Measurement,
}

impl RecordBuilder {
    /// Starts a record of the operation `op`, such as `AllReduce`.
    ///
    /// ```
    /// let record = inspector_log::RecordBuilder::new("Broadcast").build()?;
    /// assert_eq!((record.op(), record.rank(), record.n_ranks()), ("Broadcast", 0, 1));
    /// # Ok::<(), inspector_log::Error>(())
    /// ```
    pub fn new(op: impl Into<String>) -> Self {
        Self {
            origin: Origin {
                n_ranks: 1,
                nnodes: 1,
                ..Origin::default()
            },
            operation: Operation::new(op.into(), None, None),
            measurement: Measurement::default(),
        }
    }

    /// Sets the communicator's id and its numbers of ranks and nodes. The default is an empty id,
    /// with one rank on one node.
    pub fn comm(mut self, id: impl Into<String>, n_ranks: u64, nnodes: u64) -> Self {
        self.origin.comm = id.into();
        self.origin.n_ranks = n_ranks;
        self.origin.nnodes = nnodes;
        self
    }

    /// Sets the communicator's name. By default it has none.
    pub fn comm_name(mut self, name: impl Into<String>) -> Self {
        self.origin.comm_name = Some(name.into());
        self
    }

    /// Sets the rank within the communicator. The default is 0.
    pub fn rank(mut self, rank: u64) -> Self {
        self.origin.rank = rank;
        self
    }

    /// Sets the process that holds the rank. The default is pid 0 on a host with an empty name.
    pub fn process(mut self, host: impl Into<String>, pid: u64) -> Self {
        let host = host.into();
        self.origin.process = Process { host, pid };
        self
    }

    /// Sets the sequence number, by which the records of one collective are matched across its
    /// ranks. The default is 0.
    pub fn sn(mut self, sn: u64) -> Self {
        self.measurement.sn = sn;
        self
    }

    /// Makes the record a point-to-point operation with the rank `peer`. By default it is a
    /// collective.
    pub fn peer(mut self, peer: u64) -> Self {
        self.measurement.peer = Some(peer);
        self
    }

    /// Sets the message size in bytes. The default is 0.
    pub fn size(mut self, size: u64) -> Self {
        self.measurement.size = size;
        self
    }

    /// Sets the time in microseconds, including the wait for other ranks. The default is 0, which
    /// means that it was not measured.
    pub fn time_us(mut self, time_us: u64) -> Self {
        self.measurement.time_us = time_us;
        self
    }

    /// Sets the clock that measured the time. The default is [`TimingSource::KernelGpu`].
    pub fn timing_source(mut self, source: TimingSource) -> Self {
        self.measurement.timing_source = source;
        self
    }

    /// Sets when the record was written, in Unix microseconds. The default is 0.
    pub fn timestamp_us(mut self, timestamp_us: u64) -> Self {
        self.measurement.timestamp_us = timestamp_us;
        self
    }

    /// Checks the values by the rules for a log line, and returns the record.
    ///
    /// ```
    /// use inspector_log::{ErrorKind, RecordBuilder};
    ///
    /// let of_four = RecordBuilder::new("AllReduce").comm("0x1f", 4, 1);
    /// assert_eq!(of_four.clone().rank(3).build()?.rank(), 3);
    /// assert_eq!(of_four.rank(4).build().unwrap_err().kind(), ErrorKind::InvalidArgument);
    /// # Ok::<(), inspector_log::Error>(())
    /// ```
    ///
    /// # Errors
    /// Fails with [`InvalidArgument`](crate::ErrorKind::InvalidArgument) for a rank, peer or number
    /// of nodes that the communicator cannot have, and for an integer above `i64::MAX`.
    pub fn build(mut self) -> crate::Result<Record> {
        self.check().map_err(Error::invalid_argument)?;
        let Measurement { size, time_us, .. } = self.measurement;
        let bandwidths = self
            .operation
            .bandwidths(size, time_us, self.origin.n_ranks);
        [self.measurement.algobw_gbs, self.measurement.busbw_gbs] = bandwidths.unwrap_or_default();
        Ok(Record {
            origin: Arc::new(self.origin),
            operation: Arc::new(self.operation),
            measurement: self.measurement,
        })
    }

    fn check(&self) -> Result<(), String> {
        let cells = record_cells(&self.origin, &self.operation, &self.measurement);
        for (column, cell) in RECORD_COLUMNS.iter().zip(cells) {
            if matches!(cell, Cell::Integer(value) if value > MAX_INTEGER) {
                return Err(format!("{} is above 2^63-1", column.name));
            }
        }
        self.origin.check()?;
        self.origin.check_peer(self.measurement.peer)
    }
}
