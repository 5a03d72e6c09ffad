//! The dispatch table. Its references are followed here, since a join would drop broken rows.

use std::sync::Arc;

use core_tensor::{Error, Result};
use foldhash::HashMap;
use rayon::prelude::*;

use super::tables::Tables;
use super::value::Number;
use crate::Dispatch;
use crate::memory::try_push;
use crate::model::{Label, Launch, Reference, Span, Symbol};
use crate::read::collector::{Collector, dimensions};

const TABLE: &str = "kernel_dispatch";

/// A launch whose `agent` and `thread` are still row ids.
#[derive(PartialEq, Eq, Hash)]
struct StoredLaunch {
    launch: Launch,
    region_name: Option<u64>,
}

/// The rows that launches refer to, by id.
struct Targets {
    symbols: HashMap<u64, Arc<Symbol>>,
    /// The absolute and the logical index.
    agents: HashMap<u64, (Option<u64>, Option<u64>)>,
    threads: HashMap<u64, Option<u64>>,
    queues: HashMap<u64, ()>,
    region_names: HashMap<u64, ()>,
}

pub(super) fn timings(tables: &Tables<'_>) -> Result<Vec<Dispatch>> {
    let mut collector = Collector::default();
    let columns = ["dispatch_id", "start", "end", "kernel_id"];
    tables.scan_numbers(TABLE, columns, |[id, start, end, kernel_id]| {
        let span = Span::new(start.cell, end.cell);
        collector.push(label(id)?, span, None, kernel_id.reference())
    })?;
    let symbols = symbols(tables, collector.launches().copied())?;
    Ok(collector.finish(|kernel_id| {
        let mut launch = Launch {
            kernel_id,
            ..Launch::default()
        };
        launch.symbol = launch.follow(Reference::Symbol, find(&symbols, kernel_id));
        launch
    }))
}

pub(super) fn all_fields(tables: &Tables<'_>) -> Result<Vec<Dispatch>> {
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
            region_name: region_name.reference(),
        };
        collector.push(label(id)?, Span::new(start.cell, end.cell), None, stored)?;
        try_push(&mut event_ids, event.reference())
    })?;
    let targets = Targets::read(tables, &collector)?;
    let mut dispatches = collector.finish(|stored| targets.resolve(stored));
    add_correlations(tables, &mut dispatches, event_ids)?;
    Ok(dispatches)
}

#[inline]
fn label(id: Number<'_>) -> Result<Label> {
    let id = id.integer()?.map(Label::Id);
    id.ok_or_else(|| Error::malformed("the record has no dispatch_id"))
}

#[inline]
fn size([x, y, z]: [Number<'_>; 3]) -> Result<Option<[u64; 3]>> {
    Ok(dimensions([x.integer()?, y.integer()?, z.integer()?]))
}

impl Targets {
    fn read(tables: &Tables<'_>, collector: &Collector<StoredLaunch>) -> Result<Self> {
        let ids = |id: fn(&StoredLaunch) -> Option<u64>| collector.launches().map(id);
        Ok(Self {
            symbols: symbols(tables, ids(|stored| stored.launch.kernel_id))?,
            agents: tables.look_up(
                "info_agent",
                ["absolute_index", "logical_index"],
                ids(|stored| stored.launch.agent),
                |[absolute, logical]| Ok((absolute.integer()?, logical.integer()?)),
            )?,
            threads: tables.look_up(
                "info_thread",
                ["tid"],
                ids(|stored| stored.launch.thread),
                |[tid]| tid.integer(),
            )?,
            queues: tables.look_up("info_queue", [], ids(|s| s.launch.queue), |_| Ok(()))?,
            region_names: tables.look_up("string", [], ids(|s| s.region_name), |_| Ok(()))?,
        })
    }

    fn resolve(&self, stored: StoredLaunch) -> Launch {
        let mut launch = stored.launch;
        launch.symbol = launch.follow(Reference::Symbol, find(&self.symbols, launch.kernel_id));
        let agent = launch.follow(Reference::Agent, find(&self.agents, launch.agent));
        (launch.agent, launch.logical_agent) = agent.unwrap_or_default();
        let thread = launch.follow(Reference::Thread, find(&self.threads, launch.thread));
        launch.thread = thread.flatten();
        launch.follow(Reference::Queue, find(&self.queues, launch.queue));
        let region_name = find(&self.region_names, stored.region_name);
        launch.follow(Reference::RegionName, region_name);
        launch
    }
}

fn find<T: Clone>(rows: &HashMap<u64, T>, id: Option<u64>) -> Option<T> {
    rows.get(&id?).cloned()
}

fn symbols(
    tables: &Tables<'_>,
    ids: impl Iterator<Item = Option<u64>>,
) -> Result<HashMap<u64, Arc<Symbol>>> {
    let columns = [
        "display_name",
        "arch_vgpr_count",
        "accum_vgpr_count",
        "sgpr_count",
    ];
    tables.look_up(
        "info_kernel_symbol",
        columns,
        ids,
        |[name, vgprs, accum_vgprs, sgprs]| {
            Ok(Arc::new(Symbol {
                name: name.text(),
                vgpr_count: vgprs.integer()?,
                accum_vgpr_count: accum_vgprs.integer()?,
                sgpr_count: sgprs.integer()?,
            }))
        },
    )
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
