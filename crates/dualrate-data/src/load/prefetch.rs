//! Threads that build batches a little ahead of their use.
//!
//! Of W workers, each builds every W-th batch and hands it over through its own short queue. So
//! batches arrive in order with no sorting, and a slow consumer simply blocks the workers.

use std::ops::Range;
use std::panic;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};

use super::loader::Source;
use super::plan::Plan;
use crate::{Batch, Result};

/// With the one that it is building, a worker holds one batch more than this.
const QUEUE_LEN: usize = 2;

/// What all the workers of an epoch share.
#[derive(Debug)]
pub(super) struct Job {
    pub(super) source: Arc<Source>,
    pub(super) plan: Plan,
    pub(super) epoch: u64,
}

/// Stops and joins its threads when dropped.
#[derive(Debug, Default)]
pub(super) struct Prefetcher {
    workers: Vec<Worker>,
    received: usize,
    is_stopped: Arc<AtomicBool>,
}

#[derive(Debug)]
struct Worker {
    /// The mutex is never locked: it only makes the iterator `Sync`.
    queue: Mutex<Receiver<Result<Batch>>>,
    thread: JoinHandle<()>,
}

impl Prefetcher {
    pub(super) fn start(job: &Arc<Job>, batches: Range<usize>) -> Result<Self> {
        let mut prefetcher = Self::default();
        let count = job.plan.threads.min(batches.len());
        for offset in 0..count {
            let share = batches.clone().skip(offset).step_by(count);
            let (sender, queue) = mpsc::sync_channel(QUEUE_LEN);
            let (job, is_stopped) = (Arc::clone(job), Arc::clone(&prefetcher.is_stopped));
            let thread = thread::Builder::new()
                .name(format!("dualrate-{offset}"))
                .spawn(move || job.work(share, &sender, &is_stopped))?;
            let queue = Mutex::new(queue);
            prefetcher.workers.push(Worker { queue, thread });
        }
        Ok(prefetcher)
    }

    /// The next batch. It must not be called again after the last one, or after an error.
    pub(super) fn receive(&mut self) -> Result<Batch> {
        let turn = self.received % self.workers.len();
        self.received += 1;
        let queue = self.workers[turn].queue.get_mut();
        let batch = queue.unwrap_or_else(PoisonError::into_inner).recv();
        batch.unwrap_or_else(|_| match self.workers.remove(turn).thread.join() {
            Err(payload) => panic::resume_unwind(payload),
            Ok(()) => unreachable!("only a panic makes a worker end before its share is done"),
        })
    }
}

impl Drop for Prefetcher {
    fn drop(&mut self) {
        self.is_stopped.store(true, Ordering::Relaxed);
        for Worker { queue, thread } in self.workers.drain(..) {
            // This wakes a worker that waits for room in its queue.
            drop(queue);
            // A panic in a batch that nobody asked for concerns nobody.
            _ = thread.join();
        }
    }
}

impl Job {
    fn work(
        &self,
        share: impl Iterator<Item = usize>,
        queue: &SyncSender<Result<Batch>>,
        is_stopped: &AtomicBool,
    ) {
        let is_wanted = || !is_stopped.load(Ordering::Relaxed);
        for number in share {
            let indices = self.plan.batch(number).into_iter();
            let wanted = indices.take_while(|_| is_wanted());
            let samples = wanted.map(|index| self.source.sample(self.epoch, index));
            let samples = samples.collect::<Result<_>>();
            let batch = samples.and_then(|samples| self.source.collate(samples));
            let has_failed = batch.is_err();
            if !is_wanted() || queue.send(batch).is_err() || has_failed {
                return;
            }
        }
    }
}
