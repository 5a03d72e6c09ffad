//! The global thread pool, with as many threads as the process may have.

use std::io;
use std::num::NonZeroUsize;
use std::sync::mpsc::{self, Sender};
use std::{env, thread};

use core_tensor::{Error, Result};
use rayon::{ThreadBuilder, ThreadPoolBuilder};

/// Far more threads than any machine has cores would only exhaust the process limit.
const MAX_THREADS: usize = 4096;

/// Starts rayon's global pool. Unless a number was asked for, fewer threads will do.
///
/// rayon panics if it cannot start a thread, and gives no second try. So the threads are started
/// first, and the pool is made of those that there are.
pub(crate) fn start_threads(asked: Option<NonZeroUsize>) -> Result<()> {
    let wanted = asked.unwrap_or_else(default_count).get();
    if asked.is_some() && wanted > MAX_THREADS {
        return Err(Error::invalid_argument(format_args!(
            "--threads {wanted} is above the limit of {MAX_THREADS}"
        )));
    }
    let mut workers: Vec<_> = (0..wanted.min(MAX_THREADS))
        .map_while(|_| start_worker().ok())
        .collect();
    let available = workers.len().max(1);
    if asked.is_some() && available < wanted {
        return Err(Error::invalid_argument(format_args!(
            "--threads {wanted}: this process may start only {available}; see `ulimit -u`"
        )));
    }

    let mut pool = ThreadPoolBuilder::new().num_threads(available);
    if workers.is_empty() {
        pool = pool.use_current_thread();
    }
    pool.spawn_handler(|work| {
        let handed_over = workers.pop().and_then(|worker| worker.send(work).ok());
        handed_over.ok_or_else(|| io::Error::other("a thread ended before it got its work"))
    })
    .build_global()
    .map_err(|error| Error::invalid_argument(error).context("--threads"))
}

/// rayon's own default.
fn default_count() -> NonZeroUsize {
    let configured = env::var("RAYON_NUM_THREADS").ok();
    configured
        .and_then(|text| text.parse().ok())
        .or_else(|| thread::available_parallelism().ok())
        .unwrap_or(NonZeroUsize::MIN)
}

/// A thread that waits to be given its part in the pool.
fn start_worker() -> io::Result<Sender<ThreadBuilder>> {
    let (sender, receiver) = mpsc::channel();
    thread::Builder::new().spawn(move || receiver.recv().map(ThreadBuilder::run))?;
    Ok(sender)
}
