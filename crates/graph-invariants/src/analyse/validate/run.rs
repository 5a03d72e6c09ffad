//! Examines the selected graphs of a dataset, in parallel.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use core_tensor::io::Unit;
use core_tensor::{JsonFloat, Result};
use rayon::prelude::*;

use super::ValidateOptions;
use super::examine::Examiner;
use crate::analyse::report::{Part, Run, Settings, Tally};
use crate::{Dataset, ValidateReport};

/// Short enough for the threads to finish together, and long enough for a run of poses to stay on
/// the thread that has their base in its cache.
const GRAPHS_PER_TASK: usize = 8;

/// Checks the selected graphs against the schema, and compares them with the legacy dataset if the
/// options have one.
///
/// The work runs on the current rayon pool, and holds a few graphs for each thread. Neither the
/// report nor the error depends on the number of threads.
///
/// # Errors
/// An option is impossible, a graph cannot be read, or the monitor cancels. Broken graphs are no
/// error: they are in the report.
pub fn validate(dataset: &Dataset, options: &ValidateOptions) -> crate::Result<ValidateReport> {
    let examiner = Examiner {
        dataset,
        options,
        cutoff: options.checked_cutoff(dataset.cutoff())?,
    };
    let shard = options.selection.as_shard();
    let part = shard.map(|shard| Part::new(shard, dataset, options.legacy.as_ref()));
    let part = part.transpose()?;

    let (indices, tally) = if options.selection.is_exhaustive() {
        let range = shard.unwrap_or_default().range(dataset.len());
        (
            None,
            examine_all(&examiner, range.len(), &|at| range.start + at)?,
        )
    } else {
        let indices = options.selection.resolve(dataset.len())?;
        let tally = examine_all(&examiner, indices.len(), &|at| indices[at])?;
        (Some(indices), tally)
    };
    let run = Run {
        dataset,
        legacy: options.legacy.as_ref(),
        settings: settings(&examiner),
        part,
        indices,
    };
    Ok(ValidateReport::new(run, tally))
}

fn examine_all(
    examiner: &Examiner<'_>,
    count: usize,
    index_at: &(dyn Fn(usize) -> usize + Sync),
) -> Result<Tally> {
    let tracker = examiner
        .options
        .monitor
        .start(Unit::Items, Some(count as u64));
    // Work after an error is skipped and work before it goes on, so the earliest error is reported.
    let earliest_error = AtomicUsize::new(usize::MAX);
    let add = |tally: Result<Tally>, at: usize| {
        let mut tally = tally?;
        if at < earliest_error.load(Relaxed) {
            examiner
                .examine(index_at(at), &mut tally)
                .and_then(|()| tracker.advance(1))
                .inspect_err(|_| _ = earliest_error.fetch_min(at, Relaxed))?;
        }
        Ok(tally)
    };
    let is_exhaustive = examiner.options.selection.is_exhaustive();
    (0..count)
        .into_par_iter()
        .with_max_len(GRAPHS_PER_TASK)
        .fold(|| Ok(Tally::default()), add)
        .reduce(
            || Ok(Tally::default()),
            |earlier, later| Ok(earlier?.join(later?, is_exhaustive)),
        )
}

fn settings(examiner: &Examiner<'_>) -> Settings {
    let options = examiner.options;
    Settings {
        atol: JsonFloat(options.atol),
        rtol: JsonFloat(options.rtol),
        cutoff: examiner.cutoff,
        exact: options.exact,
        ignored: options.ignored.clone(),
        checks: options.schema.check_names().map(str::to_owned).collect(),
    }
}
