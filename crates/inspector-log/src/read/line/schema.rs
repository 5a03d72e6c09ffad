//! The keys that are read, with their types, in the order in which they are checked.

use self::Rule::{Any, Float, Integer, OptionalInteger, Text};
use crate::read::role::Kind;

#[derive(Debug)]
pub(super) struct Schema {
    pub(super) name: &'static str,
    /// `coll` or `p2p`, for the two sections that differ only in that word.
    pub(super) prefix: &'static str,
    pub(super) kind: Option<Kind>,
    pub(super) fields: &'static [(&'static str, Rule)],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Rule {
    Text,
    Integer,
    Float,
    OptionalInteger,
    /// May be absent or of any type.
    Any,
}

/// The most fields of any schema.
pub(super) const MAX_FIELDS: usize = COLL.fields.len();

/// The sections that tell a line's kind. The first that is present wins.
pub(super) const BODIES: [&Schema; 4] = [&COLL, &P2P, &DUMP_STATS, &PROXY];

const fn plain(name: &'static str, fields: &'static [(&'static str, Rule)]) -> Schema {
    Schema {
        name,
        prefix: "",
        kind: None,
        fields,
    }
}

pub(super) const TOP: Schema = plain(
    "Line",
    &[
        ("header", Any),
        ("metadata", Any),
        ("coll_perf", Any),
        ("p2p_perf", Any),
        ("dump_stats", Any),
        ("proxy_trace", Any),
    ],
);

pub(super) const HEADER: Schema = plain(
    "header",
    &[
        ("id", Text),
        ("comm_name", Any),
        ("rank", Integer),
        ("n_ranks", Integer),
        ("nnodes", Integer),
    ],
);

pub(super) const METADATA: Schema = plain(
    "metadata",
    &[
        ("inspector_output_format_version", Text),
        ("git_rev", Any),
        ("rec_mechanism", Text),
        ("dump_timestamp_us", Integer),
        ("hostname", Text),
        ("pid", Integer),
    ],
);

pub(super) const COLL: Schema = Schema {
    name: "coll_perf",
    prefix: "coll",
    kind: Some(Kind::Coll),
    fields: &[
        ("coll", Text),
        ("coll_algo", Any),
        ("coll_proto", Any),
        ("coll_sn", Integer),
        ("coll_msg_size_bytes", Integer),
        ("coll_exec_time_us", Integer),
        ("coll_timing_source", Text),
        ("coll_algobw_gbs", Float),
        ("coll_busbw_gbs", Float),
        ("event_trace_sn", Any),
        ("event_trace_ts", Any),
    ],
};

const P2P: Schema = Schema {
    name: "p2p_perf",
    prefix: "p2p",
    kind: Some(Kind::P2p),
    fields: &[
        ("p2p", Text),
        ("p2p_sn", Integer),
        ("p2p_peer", Integer),
        ("p2p_msg_size_bytes", Integer),
        ("p2p_exec_time_us", Integer),
        ("p2p_timing_source", Text),
        ("p2p_algobw_gbs", Float),
        ("p2p_busbw_gbs", Float),
        ("event_trace_sn", Any),
        ("event_trace_ts", Any),
    ],
};

const DUMP_STATS: Schema = plain(
    "dump_stats",
    &[
        ("coll_records", Integer),
        ("coll_dropped_total", Integer),
        ("coll_dropped_since_last_dump", Integer),
        ("p2p_records", Integer),
        ("p2p_dropped_total", Integer),
        ("p2p_dropped_since_last_dump", Integer),
        ("proxy_records", OptionalInteger),
    ],
);

const PROXY: Schema = Schema {
    kind: Some(Kind::Proxy),
    ..plain("proxy_trace", &[])
};
