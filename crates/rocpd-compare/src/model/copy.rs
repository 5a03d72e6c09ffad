//! One memory copy.

use std::fmt;

use super::{Cell, Flaw, Span};

/// One memory copy. Times are nanoseconds since boot.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MemoryCopy {
    pub(crate) span: Span,
    pub(crate) direction: Option<CopyDirection>,
    pub(crate) size: Option<u64>,
}

/// Where a copy reads and writes. It prints as the profiler's name for it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum CopyDirection {
    /// `MEMORY_COPY_NONE`.
    Unspecified,
    /// `MEMORY_COPY_HOST_TO_HOST`.
    HostToHost,
    /// `MEMORY_COPY_HOST_TO_DEVICE`.
    HostToDevice,
    /// `MEMORY_COPY_DEVICE_TO_HOST`.
    DeviceToHost,
    /// `MEMORY_COPY_DEVICE_TO_DEVICE`.
    DeviceToDevice,
    /// A direction that this crate does not know.
    #[non_exhaustive]
    Other {
        /// The database's name for it, or the JSON's number.
        name: Box<str>,
    },
}

impl MemoryCopy {
    /// A copy of your own. Impossible times give it a [`flaw`](Self::flaw).
    pub fn new(direction: CopyDirection, size: u64, start: u64, end: u64) -> Self {
        Self {
            span: Span::new(Cell::Integer(start), Cell::Integer(end)),
            direction: Some(direction),
            size: Some(size),
        }
    }

    /// When the copy started, unless that timestamp is absent or impossible.
    pub fn start(&self) -> Option<u64> {
        self.span.start()
    }

    /// When the copy ended, unless that timestamp is absent or impossible.
    pub fn end(&self) -> Option<u64> {
        self.span.end()
    }

    /// The end minus the start. `None` exactly if there is a [`flaw`](Self::flaw).
    pub fn duration_ns(&self) -> Option<u64> {
        self.span.duration()
    }

    /// Why the times are invalid, if they are.
    pub fn flaw(&self) -> Option<Flaw> {
        self.span.flaw()
    }

    /// The direction, if the file gives one.
    pub fn direction(&self) -> Option<&CopyDirection> {
        self.direction.as_ref()
    }

    /// The number of bytes, if the file gives it.
    pub fn size(&self) -> Option<u64> {
        self.size
    }
}

impl CopyDirection {
    /// In the order of the JSON's `operation`.
    const KNOWN: [Self; 5] = [
        Self::Unspecified,
        Self::HostToHost,
        Self::HostToDevice,
        Self::DeviceToHost,
        Self::DeviceToDevice,
    ];

    pub(crate) fn from_operation(operation: u64) -> Self {
        let known = (0..).zip(Self::KNOWN).find(|(n, _)| *n == operation);
        known.map_or_else(
            || Self::from_name(&format!("operation {operation}")),
            |(_, direction)| direction,
        )
    }

    pub(crate) fn from_name(name: &str) -> Self {
        let known = Self::KNOWN.into_iter().find(|known| known.name() == name);
        known.unwrap_or_else(|| Self::Other { name: name.into() })
    }

    fn name(&self) -> &str {
        match self {
            Self::Unspecified => "MEMORY_COPY_NONE",
            Self::HostToHost => "MEMORY_COPY_HOST_TO_HOST",
            Self::HostToDevice => "MEMORY_COPY_HOST_TO_DEVICE",
            Self::DeviceToHost => "MEMORY_COPY_DEVICE_TO_HOST",
            Self::DeviceToDevice => "MEMORY_COPY_DEVICE_TO_DEVICE",
            Self::Other { name } => name,
        }
    }
}

impl fmt::Display for CopyDirection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
