//! One file's share of the progress.

use std::io::{self, Read};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use core_tensor::Result;
use core_tensor::io::Tracker;

/// Counts up to a file's size and no further, since a database's progress is an estimate.
pub(super) struct FileProgress<'a> {
    tracker: &'a Tracker,
    size: Option<u64>,
    done: AtomicU64,
}

impl<'a> FileProgress<'a> {
    pub(super) fn new(tracker: &'a Tracker, size: Option<u64>) -> Self {
        let done = AtomicU64::new(0);
        Self {
            tracker,
            size,
            done,
        }
    }

    pub(super) fn advance(&self, bytes: u64) -> Result<()> {
        let before = self.done.fetch_add(bytes, Relaxed);
        let left = self.size.unwrap_or(u64::MAX).saturating_sub(before);
        self.tracker.advance(bytes.min(left))
    }

    pub(super) fn finish(&self) -> Result<()> {
        self.advance(self.size.unwrap_or(0))
    }

    pub(super) fn done(&self) -> u64 {
        self.done.load(Relaxed)
    }

    /// Counts what is read from `source`.
    pub(super) fn watch(&self, source: impl Read) -> impl Read {
        Watched {
            source,
            progress: self,
        }
    }
}

struct Watched<'a, R> {
    source: R,
    progress: &'a FileProgress<'a>,
}

impl<R: Read> Read for Watched<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.source.read(buffer)?;
        self.progress.advance(count as u64)?;
        Ok(count)
    }
}
