//! The place of a line in a batch, which a `dump_stats` line opens.

/// The kinds of line that a `dump_stats` line announces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Coll,
    P2p,
    Proxy,
}

/// What can be told of a line's place in a batch, even if the line is invalid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Unknown,
    /// A `dump_stats` line.
    Opener,
    Member {
        kind: Kind,
        has_header: bool,
    },
}

/// A valid `dump_stats` line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct DumpStats {
    pub(super) timestamp_us: u64,
    /// How many lines of each [`Kind`] follow.
    pub(super) announced: [u64; 3],
    /// The totals of dropped collective and p2p records.
    pub(super) dropped: [u64; 2],
}
