//! From any dataset to a compact one.

use std::ops::Range;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use core_tensor::{Error, Result};
use rayon::prelude::*;

use super::compact::{batch_is_full, prepare, weight};
use crate::{CompactWriter, ConvertOptions, ConvertReport, Dataset, Graph};

/// Writes every graph of `source` to a compact dataset in `folder`, which must be new or empty.
///
/// No bit is lost. The source's checksums are verified, but the graphs are not checked against any
/// schema. Memory is bounded, and the work runs on the current rayon pool.
///
/// ```
/// use graph_invariants::{ConvertOptions, Dataset, convert};
///
/// # let scratch = tempfile::tempdir()?;
/// # let folder = scratch.path().join("poses");
/// let report = convert(&Dataset::open("tests/fixtures/list.pt")?, &folder, &ConvertOptions::new())?;
/// assert!(report.stored_bytes() < report.tensor_bytes());
/// assert_eq!(Dataset::open(&folder)?.len(), 3);
/// # Ok::<(), graph_invariants::Error>(())
/// ```
///
/// # Errors
/// An option is invalid, the folder is not empty, the source is damaged, an attribute that is not
/// ignored cannot be stored, writing fails, or the monitor cancels. Nothing is left behind.
pub fn convert(
    source: &Dataset,
    folder: impl AsRef<Path>,
    options: &ConvertOptions,
) -> crate::Result<ConvertReport> {
    let mut options = options.clone();
    options.cutoff = options.cutoff.or(source.cutoff());
    let (len, num_excluded) = (source.len(), options.excluded.len());
    if let Some(index) = options.excluded.last().filter(|&&index| index >= len) {
        let cause = format!("the excluded index {index} is out of range for {len} graphs");
        return Err(source.name_in(Error::invalid_argument(cause)).into());
    }
    let mut writer =
        CompactWriter::start(folder.as_ref(), &options, Some((len - num_excluded) as u64))?;
    source.verify_shared()?;
    copy(source, &mut writer, &options)?;

    let mut report = writer.finish()?;
    report.num_excluded = num_excluded;
    report.warnings.splice(..0, source.warnings().to_vec());
    Ok(report)
}

/// Reads each batch while the one before it is written.
fn copy(source: &Dataset, writer: &mut CompactWriter, options: &ConvertOptions) -> Result<()> {
    let (mut batch, mut next) = read_batch(source, 0, options)?;
    while !batch.is_empty() {
        let (written, read) = rayon::join(
            || writer.write_batch(batch.into_iter().flatten()),
            || read_batch(source, next, options),
        );
        written?;
        (batch, next) = read?;
    }
    Ok(())
}

/// Reads runs of graphs from `start` on until the batch is full, and says where it stopped. Sizes
/// are known only after reading, so each thread takes one run at a time.
fn read_batch(
    source: &Dataset,
    start: usize,
    options: &ConvertOptions,
) -> Result<(Vec<Vec<Graph>>, usize)> {
    let (next, bytes) = (AtomicUsize::new(start), AtomicUsize::new(0));
    let take_next = || {
        let is_wanted = |index: usize| {
            index < source.len() && !batch_is_full(index - start, bytes.load(Relaxed))
        };
        let after = |index| is_wanted(index).then(|| source.run_end(index));
        let first = next.fetch_update(Relaxed, Relaxed, after).ok()?;
        let graphs = read_run(source, first..source.run_end(first), options);
        // After an error there is no point in reading on.
        let size = graphs
            .as_ref()
            .map_or(usize::MAX, |graphs| graphs.iter().map(weight).sum());
        _ = bytes.fetch_update(Relaxed, Relaxed, |sum| Some(sum.saturating_add(size)));
        Some((first, graphs))
    };
    let mut runs: Vec<_> = (0..rayon::current_num_threads())
        .into_par_iter()
        .flat_map_iter(|_| std::iter::from_fn(take_next))
        .collect();
    runs.sort_unstable_by_key(|(first, _)| *first);
    let runs = runs.into_iter().map(|(_, graphs)| graphs);
    Ok((runs.collect::<Result<_>>()?, next.into_inner()))
}

fn read_run(source: &Dataset, run: Range<usize>, options: &ConvertOptions) -> Result<Vec<Graph>> {
    let mut cursor = source.cursor(run.end, true);
    let mut graphs = Vec::with_capacity(run.len().min(1024));
    for index in run.filter(|index| !options.excluded.contains(index)) {
        let graph = prepare(cursor.read(index, None)?, options);
        graphs.push(graph.map_err(|error| source.locate(error, index))?);
    }
    Ok(graphs)
}
