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

use core_tensor::Result;

use super::plan::Plan;
use super::source::Source;
use crate::Batch;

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
#[derive(Debug)]
pub(super) struct Prefetcher {
    job: Arc<Job>,
    batches: Range<usize>,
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
    pub(super) fn start(job: &Arc<Job>, batches: Range<usize>) -> Self {
        let mut count = job.plan.threads.min(batches.len());
        loop {
            let prefetcher = Self::with_workers(job, batches.clone(), count);
            if prefetcher.workers.len() == count {
                return prefetcher;
            }
            // The shares depend on the number of workers, so all must start again.
            count = prefetcher.workers.len();
        }
    }

    /// Starts `count` workers, or as many of them as the system allows.
    fn with_workers(job: &Arc<Job>, batches: Range<usize>, count: usize) -> Self {
        let is_stopped = Arc::<AtomicBool>::default();
        let start_worker = |offset| {
            let share = batches.clone().skip(offset).step_by(count);
            let (sender, queue) = mpsc::sync_channel(QUEUE_LEN);
            let (job, is_stopped) = (Arc::clone(job), Arc::clone(&is_stopped));
            let thread = thread::Builder::new()
                .name(format!("dualrate-{offset}"))
                .spawn(move || job.work(share, &sender, &is_stopped));
            let (queue, thread) = (Mutex::new(queue), thread.ok()?);
            Some(Worker { queue, thread })
        };
        Self {
            job: Arc::clone(job),
            workers: (0..count).map_while(start_worker).collect(),
            batches,
            received: 0,
            is_stopped,
        }
    }

    /// The next batch. It must not be called again after the last one, or after an error.
    pub(super) fn receive(&mut self) -> Result<Batch> {
        let place = self.received;
        self.received += 1;
        if self.workers.is_empty() {
            return self.job.build(self.batches.start + place, || true);
        }
        let turn = place % self.workers.len();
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
    /// One batch, which is cut short once it is not wanted.
    fn build(&self, number: usize, is_wanted: impl Fn() -> bool) -> Result<Batch> {
        let indices = self.plan.batch(number).into_iter();
        let wanted = indices.take_while(|_| is_wanted());
        let samples = wanted.map(|index| self.source.sample(self.epoch, index));
        self.source
            .collator
            .collate(samples.collect::<Result<_>>()?)
    }

    fn work(
        &self,
        share: impl Iterator<Item = usize>,
        queue: &SyncSender<Result<Batch>>,
        is_stopped: &AtomicBool,
    ) {
        let is_wanted = || !is_stopped.load(Ordering::Relaxed);
        for number in share {
            let batch = self.build(number, is_wanted);
            let has_failed = batch.is_err();
            if !is_wanted() || queue.send(batch).is_err() || has_failed {
                return;
            }
        }
    }
}
