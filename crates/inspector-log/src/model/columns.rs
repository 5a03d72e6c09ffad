//! A record as a flat row, with the column names of NCCL's example exporter.

use serde::{Serialize, Serializer};

use super::{Measurement, Operation, Origin, Record};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Column {
    pub(crate) name: &'static str,
    #[cfg_attr(
        not(feature = "parquet"),
        expect(dead_code, reason = "CSV has no types")
    )]
    pub(crate) content: Content,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Content {
    Text,
    Integer,
    Float,
}

/// A value of its column's [`Content`], or none.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(untagged)]
pub(crate) enum Cell<'a> {
    Null,
    Text(&'a str),
    Integer(u64),
    Float(f64),
}

impl Content {
    pub(crate) const fn named(self, name: &'static str) -> Column {
        Column {
            name,
            content: self,
        }
    }
}

pub(crate) const RECORD_COLUMNS: [Column; 22] = [
    Content::Text.named("id"),
    Content::Text.named("comm_name"),
    Content::Integer.named("rank"),
    Content::Integer.named("n_ranks"),
    Content::Integer.named("nnodes"),
    Content::Text.named("comm_type"),
    Content::Text.named("coll"),
    Content::Text.named("coll_algo"),
    Content::Text.named("coll_proto"),
    Content::Integer.named("coll_sn"),
    Content::Integer.named("p2p_peer"),
    Content::Integer.named("coll_msg_size_bytes"),
    Content::Integer.named("coll_exec_time_us"),
    Content::Text.named("coll_timing_source"),
    Content::Float.named("coll_algobw_gbs"),
    Content::Float.named("coll_busbw_gbs"),
    Content::Text.named("inspector_output_format_version"),
    Content::Text.named("git_rev"),
    Content::Text.named("rec_mechanism"),
    Content::Integer.named("dump_timestamp_us"),
    Content::Text.named("hostname"),
    Content::Integer.named("pid"),
];

pub(crate) fn record_cells<'a>(
    origin: &'a Origin,
    operation: &'a Operation,
    measurement: &Measurement,
) -> [Cell<'a>; RECORD_COLUMNS.len()] {
    let optional = |text: &'a Option<String>| text.as_deref().map_or(Cell::Null, Cell::Text);
    [
        Cell::Text(&origin.comm),
        optional(&origin.comm_name),
        Cell::Integer(origin.rank),
        Cell::Integer(origin.n_ranks),
        Cell::Integer(origin.nnodes),
        Cell::Text(origin.comm_type().as_str()),
        Cell::Text(&operation.name),
        optional(&operation.algo),
        optional(&operation.proto),
        Cell::Integer(measurement.sn),
        measurement.peer.map_or(Cell::Null, Cell::Integer),
        Cell::Integer(measurement.size),
        Cell::Integer(measurement.time_us),
        Cell::Text(measurement.timing_source.as_str()),
        Cell::Float(measurement.algobw_gbs),
        Cell::Float(measurement.busbw_gbs),
        Cell::Text(&origin.format_version),
        optional(&origin.git_rev),
        Cell::Text(&origin.rec_mechanism),
        Cell::Integer(measurement.timestamp_us),
        Cell::Text(&origin.process.host),
        Cell::Integer(origin.process.pid),
    ]
}

impl Serialize for Record {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let cells = record_cells(&self.origin, &self.operation, &self.measurement);
        let names = RECORD_COLUMNS.iter().map(|column| column.name);
        serializer.collect_map(names.zip(cells))
    }
}
