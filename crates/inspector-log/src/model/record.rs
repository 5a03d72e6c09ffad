//! One completed operation, as one rank logged it.

use std::num::NonZeroU64;
use std::sync::Arc;

use super::{CommType, Operation, Origin, Process, TimingSource};

/// The greatest integer of a valid line, so that every value fits a signed 64-bit column.
pub(crate) const MAX_INTEGER: u64 = i64::MAX as u64;

/// The plugin writes the records of one dump at most this far apart.
pub(crate) const MAX_GAP_IN_DUMP_US: u64 = 200;

/// The numbers of a record.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Measurement {
    pub(crate) sn: u64,
    pub(crate) size: u64,
    pub(crate) time_us: u64,
    pub(crate) algobw_gbs: f64,
    pub(crate) busbw_gbs: f64,
    pub(crate) timestamp_us: u64,
    pub(crate) kernel_start_us: Option<NonZeroU64>,
    /// Present exactly for point-to-point operations.
    pub(crate) peer: Option<u64>,
    pub(crate) timing_source: TimingSource,
}

/// One collective or point-to-point operation, as one rank logged it.
///
/// Records come from a [`Reader`](crate::Reader), from [`Record::parse`] or from a
/// [`RecordBuilder`](crate::RecordBuilder), and are always valid. They share their text, so a
/// clone is cheap. A record serialises as a map with the columns of the CSV export.
///
/// ```
/// use inspector_log::Reader;
///
/// let record = Reader::open("tests/fixtures/v1/v4.0.log")?.next().expect("a record")?;
/// assert_eq!((record.op(), record.rank(), record.n_ranks()), ("AllReduce", 1, 4));
/// assert_eq!((record.size(), record.time_us()), (1_000_000, 100));
/// assert_eq!(record.process().host(), "node-a");
/// # Ok::<(), inspector_log::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    pub(crate) origin: Arc<Origin>,
    pub(crate) operation: Arc<Operation>,
    pub(crate) measurement: Measurement,
}

impl Record {
    /// Returns the communicator's id, which its ranks share and which is new in each run.
    pub fn comm(&self) -> &str {
        &self.origin.comm
    }

    /// Returns the communicator's name. NCCL logs it from 2.30 on, as `unknown` if none was set.
    pub fn comm_name(&self) -> Option<&str> {
        self.origin.comm_name.as_deref()
    }

    /// Returns the rank within the communicator.
    pub fn rank(&self) -> u64 {
        self.origin.rank
    }

    /// Returns the communicator's number of ranks.
    pub fn n_ranks(&self) -> u64 {
        self.origin.n_ranks
    }

    /// Returns the communicator's number of nodes.
    pub fn nnodes(&self) -> u64 {
        self.origin.nnodes
    }

    /// Returns the links that the communicator uses.
    pub fn comm_type(&self) -> CommType {
        self.origin.comm_type()
    }

    /// Returns the process that wrote the record.
    pub fn process(&self) -> &Process {
        &self.origin.process
    }

    /// Returns the version of the log format, such as `v4.0`.
    pub fn format_version(&self) -> &str {
        &self.origin.format_version
    }

    /// Returns the revision that the plugin was built from.
    pub fn git_rev(&self) -> Option<&str> {
        self.origin.git_rev.as_deref()
    }

    /// Returns how the plugin got its events, such as `nccl_profiler_interface`.
    pub fn rec_mechanism(&self) -> &str {
        &self.origin.rec_mechanism
    }

    /// Returns the operation's name, such as `AllReduce` or `Send`.
    pub fn op(&self) -> &str {
        &self.operation.name
    }

    /// Returns the algorithm, such as `RING`, from format v4.2 on.
    pub fn algo(&self) -> Option<&str> {
        self.operation.algo.as_deref()
    }

    /// Returns the protocol, such as `LL128`, from format v4.2 on.
    pub fn proto(&self) -> Option<&str> {
        self.operation.proto.as_deref()
    }

    /// Returns the sequence number.
    ///
    /// Collectives are numbered for each communicator and operation, so all ranks log the same
    /// number for one collective. Each rank numbers its point-to-point operations by itself.
    pub fn sn(&self) -> u64 {
        self.measurement.sn
    }

    /// Returns the other rank of a point-to-point operation, or `None` for a collective.
    pub fn peer(&self) -> Option<u64> {
        self.measurement.peer
    }

    /// Returns the message size in bytes. For `AllGather` and `ReduceScatter` this is one rank's
    /// share of the buffer.
    pub fn size(&self) -> u64 {
        self.measurement.size
    }

    /// Returns the time in microseconds, which includes waiting for the other ranks. It is 0 if the
    /// plugin could not measure it.
    pub fn time_us(&self) -> u64 {
        self.measurement.time_us
    }

    /// Returns the clock that gave the time.
    pub fn timing_source(&self) -> TimingSource {
        self.measurement.timing_source
    }

    /// Returns the algorithm bandwidth in GB/s, as logged.
    pub fn algobw_gbs(&self) -> f64 {
        self.measurement.algobw_gbs
    }

    /// Returns the bus bandwidth in GB/s, as logged.
    pub fn busbw_gbs(&self) -> f64 {
        self.measurement.busbw_gbs
    }

    /// Returns when the line was written, in Unix microseconds on its host's clock. That can be
    /// seconds after the operation.
    pub fn timestamp_us(&self) -> u64 {
        self.measurement.timestamp_us
    }

    /// Returns when the first kernel started, in Unix microseconds, if the log is a verbose one.
    pub fn kernel_start_us(&self) -> Option<u64> {
        self.measurement.kernel_start_us.map(NonZeroU64::get)
    }
}
