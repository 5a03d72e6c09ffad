//! Examines the selected graphs of a dataset, in parallel.

use core_tensor::io::Unit;
use core_tensor::{JsonFloat, Result};

use super::ValidateOptions;
use super::examine::Examiner;
use crate::analyse::report::{Part, Run, Settings, Tally};
use crate::analyse::scan::scan;
use crate::memory::peak_memory_mib;
use crate::{Dataset, Graph, ValidateReport};

/// Checks the selected graphs against the schema, and compares them with the legacy dataset if the
/// options have one.
///
/// The work runs on the current rayon pool, and holds a few graphs for each thread. Neither the
/// report nor the error depends on the number of threads.
///
/// ```
/// use graph_invariants::{Dataset, Schema, Selection, ValidateOptions, validate};
///
/// let dataset = Dataset::open("tests/fixtures/collated.pt")?;
/// let options = ValidateOptions::new().schema(Schema::training()).selection(Selection::all());
/// let report = validate(&dataset, &options)?;
/// assert!(report.passed() && report.num_checked() == 3);
/// # Ok::<(), graph_invariants::Error>(())
/// ```
///
/// # Errors
/// An option is invalid, a graph cannot be read, or the monitor cancels. A graph that fails a check
/// is not an error, but a finding in the report. So is a damaged file in a folder with one file for
/// each graph.
pub fn validate(dataset: &Dataset, options: &ValidateOptions) -> crate::Result<ValidateReport> {
    let cutoff = options.checked_cutoff(dataset.cutoff())?;
    let legacy = options.legacy.as_ref();
    let shard = options.selection.as_shard();
    let part = shard
        .map(|shard| Part::new(shard, dataset, legacy))
        .transpose()?;

    let memory_before = peak_memory_mib();
    let is_exhaustive = options.selection.is_exhaustive();
    let (indices, tasks) = if is_exhaustive {
        dataset.verify_shared()?;
        legacy.map(Dataset::verify_shared).transpose()?;
        (
            None,
            dataset.tasks(shard.unwrap_or_default().range(dataset.len())),
        )
    } else {
        let indices = options.selection.resolve(dataset.len())?;
        let tasks = indices.iter().map(|&index| index..index + 1).collect();
        (Some(indices), tasks)
    };

    let first = options
        .schema
        .needs_first_graph()
        .then(|| first_graph(dataset))
        .transpose()?
        .flatten();
    let context = options.context(cutoff, first.as_ref());
    let examiner = Examiner {
        dataset,
        options,
        context,
    };
    let total = tasks.iter().map(|task| task.len() as u64).sum();
    let tally = scan(
        tasks,
        &options.monitor.start(Unit::Items, Some(total)),
        |task| examiner.examine(task),
        |earlier: Tally, later| Ok(earlier.join(later, is_exhaustive)),
    )?;
    let run = Run {
        dataset,
        legacy,
        settings: settings(&examiner),
        part,
        indices,
        memory_mib: [memory_before, peak_memory_mib()],
    };
    Ok(ValidateReport::new(run, tally)?)
}

/// The first graph that is not in a damaged file of its own, with its index.
fn first_graph(dataset: &Dataset) -> Result<Option<(usize, Graph)>> {
    for index in 0..dataset.len() {
        match dataset.cursor(index + 1, false).read(index, None) {
            Ok(graph) => return Ok(Some((index, graph))),
            Err(_) if dataset.own_file(index).is_some() => {}
            Err(error) => return Err(error),
        }
    }
    Ok(None)
}

fn settings(examiner: &Examiner<'_>) -> Settings {
    let options = examiner.options;
    Settings {
        atol: JsonFloat(options.atol),
        rtol: JsonFloat(options.rtol),
        cutoff: examiner.context.cutoff,
        exact: options.exact,
        ignored: options.ignored.clone(),
        checks: options.schema.check_names().map(str::to_owned).collect(),
    }
}
