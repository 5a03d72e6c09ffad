//! Progress and cancellation of long work.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use crate::{Error, ErrorKind, Result};

type Callback = dyn Fn(Progress) -> ControlFlow<()> + Send + Sync;

/// A callback that receives the progress of long work and can cancel it. The default has none.
///
/// It is called often and from several threads, so it should be quick.
///
/// ```
/// use std::ops::ControlFlow;
/// use core_tensor::{ErrorKind, io::{Monitor, Unit}};
///
/// let monitor = Monitor::new(|progress| match progress.done() {
///     ..100 => ControlFlow::Continue(()),
///     _ => ControlFlow::Break(()),
/// });
/// let tracker = monitor.start(Unit::Items, Some(500));
/// assert!(tracker.advance(60).is_ok());
/// assert_eq!(tracker.advance(60).unwrap_err().kind(), ErrorKind::Cancelled);
/// ```
#[derive(Clone, Default)]
pub struct Monitor(Option<Arc<Callback>>);

/// The progress of some work, as the callback of a [`Monitor`] receives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    done: u64,
    total: Option<u64>,
    unit: Unit,
}

/// What a [`Progress`] counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Unit {
    /// Bytes of input.
    Bytes,
    /// Files, graphs, batches or the like.
    Items,
}

/// The counter of one piece of work, which reports to a [`Monitor`]. Any number of threads can
/// advance it.
#[derive(Debug)]
pub struct Tracker {
    monitor: Monitor,
    unit: Unit,
    total: Option<u64>,
    done: AtomicU64,
    cancelled: AtomicBool,
}

impl Monitor {
    /// Creates a monitor that calls `callback` as work advances. The work ends with
    /// [`ErrorKind::Cancelled`] soon after `callback` returns `Break`.
    pub fn new(callback: impl Fn(Progress) -> ControlFlow<()> + Send + Sync + 'static) -> Self {
        Self(Some(Arc::new(callback)))
    }

    /// Starts counting a piece of work of `total` units, or of unknown size. The Assay crates call
    /// this themselves; you need it only to report on work of your own.
    pub fn start(&self, unit: Unit, total: Option<u64>) -> Tracker {
        Tracker {
            monitor: self.clone(),
            unit,
            total,
            done: AtomicU64::new(0),
            cancelled: AtomicBool::new(false),
        }
    }
}

impl fmt::Debug for Monitor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Monitor")
            .field("has_callback", &self.0.is_some())
            .finish()
    }
}

impl Progress {
    /// Returns how much is done.
    pub fn done(&self) -> u64 {
        self.done
    }

    /// Returns how much there is to do in all, if that is known.
    pub fn total(&self) -> Option<u64> {
        self.total
    }

    /// Returns what the two numbers count.
    pub fn unit(&self) -> Unit {
        self.unit
    }
}

impl Tracker {
    /// Adds `amount` to the work done and tells the callback.
    ///
    /// # Errors
    /// [`ErrorKind::Cancelled`] once the callback has asked to stop, on any thread.
    pub fn advance(&self, amount: u64) -> Result<()> {
        let Some(callback) = &self.monitor.0 else {
            return Ok(());
        };
        let before = self.done.fetch_add(amount, Ordering::Relaxed);
        let progress = Progress {
            done: before.saturating_add(amount),
            total: self.total,
            unit: self.unit,
        };
        if self.cancelled.load(Ordering::Relaxed) || callback(progress).is_break() {
            self.cancelled.store(true, Ordering::Relaxed);
            return Err(Error::new(ErrorKind::Cancelled, "the work was cancelled"));
        }
        Ok(())
    }
}
