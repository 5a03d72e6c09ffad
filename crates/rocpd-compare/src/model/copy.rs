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
    /// Creates a copy of `size` bytes from your own numbers. The times are in nanoseconds.
    ///
    /// A time of 0 or above `i64::MAX`, or an end before the start, gives it a
    /// [`flaw`](Self::flaw).
    ///
    /// ```
    /// use rocpd_compare::{CopyDirection, MemoryCopy};
    ///
    /// let copy = MemoryCopy::new(CopyDirection::HostToDevice, 4096, 1000, 1600);
    /// assert_eq!((copy.size(), copy.duration_ns()), (Some(4096), Some(600)));
    /// ```
    pub fn new(direction: CopyDirection, size: u64, start: u64, end: u64) -> Self {
        Self {
            span: Span::new(Cell::Integer(start), Cell::Integer(end)),
            direction: Some(direction),
            size: Some(size),
        }
    }

    /// Returns when the copy started, or `None` if that timestamp is absent or invalid.
    pub fn start(&self) -> Option<u64> {
        self.span.start()
    }

    /// Returns when the copy ended, or `None` if that timestamp is absent or invalid.
    pub fn end(&self) -> Option<u64> {
        self.span.end()
    }

    /// Returns the end minus the start, or `None` if the copy has a [`flaw`](Self::flaw).
    pub fn duration_ns(&self) -> Option<u64> {
        self.span.duration()
    }

    /// Returns why the times are invalid, if they are.
    pub fn flaw(&self) -> Option<Flaw> {
        self.span.flaw()
    }

    /// Returns the direction, if the file gives one.
    pub fn direction(&self) -> Option<&CopyDirection> {
        self.direction.as_ref()
    }

    /// Returns the number of bytes, if the file gives it.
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
