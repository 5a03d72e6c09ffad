//! From any dataset to a compact one.

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use core_tensor::Result;
use rayon::prelude::*;

use super::compact::{batch_is_full, prepare};
use crate::read::Reading;
use crate::{CompactWriter, ConvertOptions, ConvertReport, Dataset, Graph};

/// Writes every graph of `source` to a compact dataset in `folder`, which must be new or empty.
///
/// No bit is lost, and the graphs are not judged. The source's checksums are checked on the way.
/// Memory is bounded, and the work runs on the current rayon pool.
///
/// # Errors
/// An option is impossible, the folder is not empty, the source is damaged, an attribute that is
/// not ignored cannot be stored, writing fails, or the monitor cancels. Nothing is left behind.
pub fn convert(
    source: &Dataset,
    folder: impl AsRef<Path>,
    options: &ConvertOptions,
) -> crate::Result<ConvertReport> {
    let mut options = options.clone();
    options.cutoff = options.cutoff.or(source.cutoff());
    let mut writer = CompactWriter::start(folder.as_ref(), &options, Some(source.len() as u64))?;
    copy(source, &mut writer, &options)?;
    writer.finish()
}

/// Reads each batch while the one before it is written.
fn copy(source: &Dataset, writer: &mut CompactWriter, options: &ConvertOptions) -> Result<()> {
    let mut batch = read_batch(source, 0, options)?;
    let mut next = batch.len();
    while !batch.is_empty() {
        let (written, read) = rayon::join(
            || writer.write_batch(&batch),
            || read_batch(source, next, options),
        );
        written?;
        batch = read?;
        next += batch.len();
    }
    Ok(())
}

/// Reads graphs from `start` on until the batch is full. Sizes are known only after reading, so
/// each thread takes one graph at a time.
fn read_batch(source: &Dataset, start: usize, options: &ConvertOptions) -> Result<Vec<Graph>> {
    let (next, bytes) = (AtomicUsize::new(start), AtomicUsize::new(0));
    let reading = Reading {
        is_thorough: true,
        hint: None,
    };
    let take_next = || {
        let is_wanted = |index: usize| {
            index < source.len() && !batch_is_full(index - start, bytes.load(Relaxed))
        };
        let after = |index| is_wanted(index).then_some(index + 1);
        let index = next.fetch_update(Relaxed, Relaxed, after).ok()?;
        let graph = source.read(index, reading).and_then(|graph| {
            prepare(graph, &options.ignored).map_err(|error| source.locate(error, index))
        });
        // After an error there is no point in reading on.
        let size = graph.as_ref().map_or(usize::MAX, Graph::tensor_bytes);
        _ = bytes.fetch_update(Relaxed, Relaxed, |sum| Some(sum.saturating_add(size)));
        Some((index, graph))
    };
    let mut graphs: Vec<_> = (0..rayon::current_num_threads())
        .into_par_iter()
        .flat_map_iter(|_| std::iter::from_fn(take_next))
        .collect();
    graphs.sort_unstable_by_key(|(index, _)| *index);
    graphs.into_iter().map(|(_, graph)| graph).collect()
}
