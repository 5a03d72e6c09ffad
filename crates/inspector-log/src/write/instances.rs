//! One row for each instance of a collective, as NCCL's example exporter summarises them.

use super::table::Rows;
use crate::model::{Cell, Column, Comm, Content, Entry, for_each_instance, shortest};

pub(super) const INSTANCE_COLUMNS: [Column; 13] = [
    Content::Text.named("id"),
    Content::Text.named("coll"),
    Content::Integer.named("coll_sn"),
    Content::Integer.named("coll_msg_size_bytes"),
    Content::Float.named("mean_coll_busbw_gbs"),
    Content::Integer.named("log_count"),
    Content::Integer.named("n_ranks"),
    Content::Integer.named("nnodes"),
    Content::Integer.named("coll_start_timestamp_us"),
    Content::Integer.named("coll_end_timestamp_us"),
    Content::Integer.named("min_exec_time_us"),
    Content::Integer.named("max_exec_time_us"),
    Content::Integer.named("last_rank"),
];

/// The measured records of one instance that have the same size.
pub(super) struct InstanceRow<'a> {
    /// The record with the shortest time.
    last: Entry<'a>,
    mean_busbw_gbs: f64,
    pub(super) count: u64,
    first_timestamp_us: u64,
    last_timestamp_us: u64,
    max_time_us: u64,
}

/// The rows of one communicator, by operation, number and size.
pub(super) fn rows_of(comm: Comm<'_>) -> Vec<InstanceRow<'_>> {
    let (mut rows, mut measured) = (Vec::new(), Vec::<Entry>::new());
    for (_, series) in comm.collectives() {
        for_each_instance(series, |entries| {
            measured.clear();
            measured.extend(entries.iter().filter(|entry| entry.sample.is_measured()));
            measured.sort_by_key(|entry| entry.sample.size);
            let by_size = measured.chunk_by(|a, b| a.sample.size == b.sample.size);
            rows.extend(by_size.filter_map(InstanceRow::of));
        });
    }
    rows
}

impl<'a> InstanceRow<'a> {
    fn of(entries: &[Entry<'a>]) -> Option<Self> {
        let samples = entries.iter().map(|entry| entry.sample);
        let timestamps = samples.clone().map(|sample| sample.timestamp_us);
        let total_gbs: f64 = samples.clone().map(|sample| sample.busbw_gbs).sum();
        Some(Self {
            last: shortest(entries)?,
            mean_busbw_gbs: total_gbs / entries.len() as f64,
            count: entries.len() as u64,
            first_timestamp_us: timestamps.clone().min()?,
            last_timestamp_us: timestamps.max()?,
            max_time_us: samples.map(|sample| sample.time_us).max()?,
        })
    }

    fn cells(&self) -> [Cell<'a>; INSTANCE_COLUMNS.len()] {
        let (origin, sample) = (self.last.origin(), self.last.sample);
        [
            Cell::Text(&origin.comm),
            Cell::Text(&self.last.series.operation.name),
            Cell::Integer(sample.sn),
            Cell::Integer(sample.size),
            Cell::Float(self.mean_busbw_gbs),
            Cell::Integer(self.count),
            Cell::Integer(origin.n_ranks),
            Cell::Integer(origin.nnodes),
            Cell::Integer(self.first_timestamp_us),
            Cell::Integer(self.last_timestamp_us),
            Cell::Integer(sample.time_us),
            Cell::Integer(self.max_time_us),
            Cell::Integer(origin.rank),
        ]
    }
}

impl Rows for &[InstanceRow<'_>] {
    fn for_each(&self, visit: &mut dyn FnMut(&[Cell])) {
        self.iter().for_each(|row| visit(&row.cells()));
    }
}
