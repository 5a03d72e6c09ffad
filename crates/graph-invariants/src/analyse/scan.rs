//! Passes over a dataset in parallel, with a result that does not depend on the number of threads.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use core_tensor::io::Tracker;
use core_tensor::support::words;
use core_tensor::{Error, Result};
use rayon::prelude::*;
use serde::Serialize;

use crate::{Dataset, Graph};

const MAX_NAMED: usize = 1000;

/// Runs `work` on each task, and joins the results in order. The error is that of the earliest.
pub(super) fn scan<T: Default + Send>(
    tasks: Vec<Range<usize>>,
    tracker: &Tracker,
    work: impl Fn(Range<usize>) -> Result<T> + Sync,
    join: impl Fn(T, T) -> Result<T> + Sync,
) -> Result<T> {
    // Work after an error is skipped and work before it goes on.
    let earliest_error = AtomicUsize::new(usize::MAX);
    let run = |(place, task): (usize, Range<usize>)| {
        if place > earliest_error.load(Relaxed) {
            return Ok(T::default());
        }
        let count = task.len() as u64;
        let done = work(task).and_then(|result| tracker.advance(count).map(|()| result));
        done.inspect_err(|_| _ = earliest_error.fetch_min(place, Relaxed))
    };
    let results = tasks.into_par_iter().enumerate().with_max_len(1).map(run);
    results.reduce(|| Ok(T::default()), |earlier, later| join(earlier?, later?))
}

/// Hands every graph to `add`, and goes on past a damaged file that holds only one.
pub(super) fn scan_all<T: Default + Send>(
    dataset: &Dataset,
    tracker: &Tracker,
    add: impl Fn(&mut T, usize, &Graph) -> Result<()> + Sync,
    join: impl Fn(T, T) -> Result<T> + Sync,
) -> Result<(T, Unreadable)> {
    let work = |task: Range<usize>| {
        let (mut found, mut unreadable) = (T::default(), Unreadable::default());
        let mut cursor = dataset.cursor(task.end, true);
        for index in task {
            match cursor.read(index, None) {
                Ok(graph) => {
                    add(&mut found, index, &graph).map_err(|error| dataset.locate(error, index))?
                }
                Err(error) if dataset.own_file(index).is_some() => {
                    unreadable.extend(1, [error.to_string()])
                }
                Err(error) => return Err(error),
            }
        }
        Ok((found, unreadable))
    };
    let join = |(earlier, mut unreadable): (T, Unreadable), (later, more): (T, Unreadable)| {
        unreadable.extend(more.num_unreadable, more.unreadable);
        Ok((join(earlier, later)?, unreadable))
    };
    dataset.verify_shared()?;
    scan(dataset.tasks(0..dataset.len()), tracker, work, join)
}

/// The files of a folder that could not be read.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Unreadable {
    pub(super) num_unreadable: usize,
    /// The errors of the first ones.
    pub(super) unreadable: Vec<String>,
}

impl Unreadable {
    pub(super) fn extend(&mut self, count: usize, errors: impl IntoIterator<Item = String>) {
        self.num_unreadable += count;
        let room = MAX_NAMED - self.unreadable.len();
        self.unreadable.extend(errors.into_iter().take(room));
    }

    pub(super) fn require_none(&self) -> Result<()> {
        require_readable(self.num_unreadable, self.unreadable.iter())
    }
}

/// Fails, with the first few of `names`, if any files could not be read.
pub(super) fn require_readable(
    count: usize,
    names: impl Iterator<Item = impl std::fmt::Display>,
) -> Result<()> {
    if count == 0 {
        return Ok(());
    }
    Err(Error::malformed(format_args!(
        "{} could not be read: {}",
        words::counted(count, "file"),
        words::listed(names, count)
    )))
}
