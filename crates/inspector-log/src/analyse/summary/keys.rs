//! What records can be grouped by.

use std::fmt::{self, Display};
use std::str::FromStr;

use core_tensor::Error;
use serde::{Serialize, Serializer};

use crate::model::{Origin, Series, SizeBand};

/// A property of a record by which a summary can group. It prints and parses in snake case.
///
/// ```
/// use inspector_log::GroupKey;
///
/// assert_eq!("comm_name".parse::<GroupKey>()?, GroupKey::CommName);
/// # Ok::<(), inspector_log::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum GroupKey {
    /// The operation's name.
    Op,
    /// The message size in bytes.
    Size,
    /// The communicator's number of ranks.
    NRanks,
    /// The communicator's number of nodes.
    Nnodes,
    /// The [`CommType`](crate::CommType).
    CommType,
    /// The communicator's id.
    Comm,
    /// The communicator's name.
    CommName,
    /// The host's name.
    Host,
    /// The process id.
    Pid,
    /// The rank within the communicator.
    Rank,
    /// The other rank of a point-to-point operation.
    Peer,
    /// The algorithm.
    Algo,
    /// The protocol.
    Proto,
    /// The [`TimingSource`](crate::TimingSource).
    TimingSource,
    /// The message size rounded down to a power of two, for traffic whose sizes vary.
    SizeBand,
}

/// In the order of the variants.
const NAMES: [(GroupKey, &str); 15] = [
    (GroupKey::Op, "op"),
    (GroupKey::Size, "size"),
    (GroupKey::NRanks, "n_ranks"),
    (GroupKey::Nnodes, "nnodes"),
    (GroupKey::CommType, "comm_type"),
    (GroupKey::Comm, "comm"),
    (GroupKey::CommName, "comm_name"),
    (GroupKey::Host, "host"),
    (GroupKey::Pid, "pid"),
    (GroupKey::Rank, "rank"),
    (GroupKey::Peer, "peer"),
    (GroupKey::Algo, "algo"),
    (GroupKey::Proto, "proto"),
    (GroupKey::TimingSource, "timing_source"),
    (GroupKey::SizeBand, "size_band"),
];

impl GroupKey {
    /// Returns the name, such as `n_ranks`.
    pub fn as_str(self) -> &'static str {
        NAMES[self as usize].1
    }

    /// The value for a record of `series` that has this size.
    pub(super) fn value(self, series: &Series, size: u64) -> Value<'_> {
        fn optional(text: &Option<String>) -> Value<'_> {
            text.as_deref().map_or(Value::Null, Value::Text)
        }
        let origin: &Origin = &series.origin;
        match self {
            Self::Op => Value::Text(&series.operation.name),
            Self::Size => Value::Number(size),
            Self::SizeBand => Value::Number(SizeBand::of(size).least),
            Self::NRanks => Value::Number(origin.n_ranks),
            Self::Nnodes => Value::Number(origin.nnodes),
            Self::CommType => Value::Text(origin.comm_type().as_str()),
            Self::Comm => Value::Text(&origin.comm),
            Self::CommName => optional(&origin.comm_name),
            Self::Host => Value::Text(&origin.process.host),
            Self::Pid => Value::Number(origin.process.pid),
            Self::Rank => Value::Number(origin.rank),
            Self::Peer => series.peer.map_or(Value::Null, Value::Number),
            Self::Algo => optional(&series.operation.algo),
            Self::Proto => optional(&series.operation.proto),
            Self::TimingSource => Value::Text(series.timing_source.as_str()),
        }
    }
}

impl Display for GroupKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl FromStr for GroupKey {
    type Err = crate::Error;

    fn from_str(text: &str) -> crate::Result<Self> {
        let known = NAMES.iter().find(|(_, name)| *name == text.trim());
        known.map(|&(key, _)| key).ok_or_else(|| {
            let names = NAMES.map(|(_, name)| name).join(", ");
            Error::invalid_argument(format_args!("there is no key {text:?}; use {names}")).into()
        })
    }
}

impl Serialize for GroupKey {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

/// A group's value of one [`GroupKey`].
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum KeyValue {
    /// The records lack the property, as a collective lacks a peer. It prints as `-`.
    Null,
    /// A size, a count, a rank or a process id.
    Number(u64),
    /// A name or an id.
    Text(String),
}

impl KeyValue {
    /// Returns the value if it is a number.
    pub fn as_u64(&self) -> Option<u64> {
        match self {
            Self::Number(number) => Some(*number),
            _ => None,
        }
    }

    /// Returns the value if it is text.
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }
}

impl Display for KeyValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => f.pad("-"),
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => f.pad(&core_tensor::escape_controls(text)),
        }
    }
}

/// A [`KeyValue`] that borrows its text from the job.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Value<'a> {
    Null,
    Number(u64),
    Text(&'a str),
}

impl From<Value<'_>> for KeyValue {
    fn from(value: Value<'_>) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::Number(number) => Self::Number(number),
            Value::Text(text) => Self::Text(text.to_owned()),
        }
    }
}
