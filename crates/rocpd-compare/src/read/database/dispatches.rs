//! The dispatch table, with every field.

use std::sync::Arc;

use core_tensor::{Error, Result};
use rayon::prelude::*;

use super::references::{Targets, gpu_names};
use super::tables::Tables;
use super::value::Number;
use crate::memory::try_push;
use crate::model::{Label, Launch, Reference, Span};
use crate::read::collector::{Collector, StoredLaunch, dimensions};
use crate::{Dispatch, Process};

pub(super) const TABLE: &str = "kernel_dispatch";

/// Reads every field of the dispatches into `process`.
pub(super) fn read(tables: &Tables<'_>, process: &mut Process) -> Result<()> {
    let mut collector = Collector::default();
    let mut event_ids = Vec::new();
    #[rustfmt::skip]
    let columns = [
        "dispatch_id", "start", "end", "event_id", "region_name_id",
        "kernel_id", "agent_id", "queue_id", "stream_id", "tid",
        "private_segment_size", "group_segment_size",
        "workgroup_size_x", "workgroup_size_y", "workgroup_size_z",
        "grid_size_x", "grid_size_y", "grid_size_z",
    ];
    tables.scan_numbers(TABLE, columns, |row| {
        let [id, start, end, event, region_name, rest @ ..] = row;
        let [kernel, agent, queue, stream, thread, rest @ ..] = rest;
        let [scratch, lds, x, y, z, grid @ ..] = rest;
        let launch = Launch {
            kernel_id: kernel.reference(),
            agent: agent.reference(),
            queue: queue.reference(),
            stream: stream.integer()?,
            thread: thread.reference(),
            scratch: scratch.integer()?,
            lds: lds.integer()?,
            workgroup: size([x, y, z])?,
            grid: size(grid)?,
            ..Launch::default()
        };
        let stored = StoredLaunch {
            launch,
            range: region_name.reference(),
        };
        collector.push(label(id)?, Span::new(start.cell, end.cell), None, stored)?;
        try_push(&mut event_ids, event.reference())
    })?;
    let targets = Targets::read(tables, &collector)?;
    process.dispatches = collector.finish(|stored| targets.resolve(stored));
    process.gpu_names = gpu_names(&targets.agents);
    add_correlations(tables, &mut process.dispatches, event_ids)
}

#[inline]
pub(super) fn label(id: Number<'_>) -> Result<Label> {
    let id = id.integer()?.map(Label::Id);
    id.ok_or_else(|| Error::malformed("the record has no dispatch_id"))
}

#[inline]
fn size([x, y, z]: [Number<'_>; 3]) -> Result<Option<[u64; 3]>> {
    Ok(dimensions([x.integer()?, y.integer()?, z.integer()?]))
}

/// Every API call has an event as well, so that table is streamed past the ids that are wanted.
fn add_correlations(
    tables: &Tables<'_>,
    dispatches: &mut [Dispatch],
    event_ids: Vec<Option<u64>>,
) -> Result<()> {
    let indexed = event_ids.into_iter().enumerate();
    let mut wanted: Vec<_> = indexed.filter_map(|(i, id)| Some((id?, i))).collect();
    wanted.par_sort();

    let mut is_found = vec![false; dispatches.len()];
    let (mut next, mut previous_id) = (0, 0);
    tables.scan_numbers("event", ["id", "stack_id"], |[id, stack_id]| {
        let Some(id) = id.reference() else {
            return Ok(());
        };
        // Rows come in order of id if that is the primary key, and then nothing is searched.
        if id < previous_id || wanted.get(next).is_some_and(|&(wanted, _)| wanted < id) {
            next = wanted.partition_point(|&(wanted, _)| wanted < id);
        }
        previous_id = id;
        while let Some(&(_, index)) = wanted.get(next).filter(|w| w.0 == id && !is_found[w.1]) {
            dispatches[index].correlation = stack_id.integer()?;
            is_found[index] = true;
            next += 1;
        }
        Ok(())
    })?;

    for (dispatch, _) in dispatches
        .iter_mut()
        .zip(is_found)
        .filter(|(_, found)| !found)
    {
        let launch = Arc::make_mut(&mut dispatch.launch);
        launch.dangling.get_or_insert(Reference::Event);
    }
    Ok(())
}
