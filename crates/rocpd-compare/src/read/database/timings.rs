//! The dispatch table, with only the columns that timings need. Each further one costs time.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};

use core_tensor::Result;
use foldhash::HashMap;

use super::dispatches::{TABLE, label};
use super::references::{agents, find, gpu_names, symbols};
use super::tables::Tables;
use crate::Process;
use crate::model::{Label, Launch, Reference, Segments, Span};
use crate::read::collector::Collector;

/// What a dispatch refers to.
#[derive(PartialEq, Eq)]
struct Ids {
    kernel: Option<u64>,
    agent: Option<u64>,
}

/// Every dispatch is hashed, so this makes one write where a derived hash makes four.
impl Hash for Ids {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.kernel.unwrap_or(0) ^ self.agent.unwrap_or(0).rotate_left(32));
    }
}

/// Reads the ids, names, times and GPUs of the dispatches into `process`.
pub(super) fn read(tables: &Tables<'_>, process: &mut Process) -> Result<()> {
    let mut collector = Collector::default();
    let agent_column = tables.optional(TABLE, "agent_id");
    let columns = ["dispatch_id", "start", "end", "kernel_id", agent_column];
    tables.scan_numbers(TABLE, columns, |[id, start, end, kernel, agent]| {
        let span = Span::new(start.cell, end.cell);
        collector.push(
            label(id)?,
            span,
            None,
            Ids {
                kernel: kernel.reference(),
                agent: agent.reference(),
            },
        )
    })?;

    let symbols = symbols(tables, collector.launches().map(|ids| ids.kernel))?;
    let agents = if tables.has("info_agent", &["absolute_index", "logical_index"]) {
        agents(tables, collector.launches().map(|ids| ids.agent))?
    } else {
        HashMap::default()
    };
    process.gpu_names = gpu_names(&agents);
    process.first_segments = first_segments(tables, collector.first_labels())?;
    process.dispatches = collector.finish(|ids| {
        let agent = find(&agents, ids.agent).unwrap_or_default();
        let mut launch = Launch {
            kernel_id: ids.kernel,
            agent: agent.absolute_index,
            logical_agent: agent.logical_index,
            ..Launch::default()
        };
        launch.symbol = launch.follow(Reference::Symbol, find(&symbols, ids.kernel));
        launch
    });
    Ok(())
}

/// The profiler makes a row's id its dispatch id, so single rows can be fetched again.
fn first_segments(
    tables: &Tables<'_>,
    first_dispatches: impl Iterator<Item = Label>,
) -> Result<BTreeMap<u64, Segments>> {
    let columns = ["kernel_id", "private_segment_size", "group_segment_size"];
    if !tables.has(TABLE, &[&columns[..], &["id"]].concat()) {
        return Ok(BTreeMap::new());
    }
    let rows = tables.look_up(
        TABLE,
        columns,
        first_dispatches.map(Label::id),
        |[kernel, scratch, lds]| {
            let (scratch, lds) = (scratch.if_integer(), lds.if_integer());
            Ok(kernel
                .if_integer()
                .map(|id| (id, Segments { scratch, lds })))
        },
    )?;
    // A kernel that ran on several GPUs has several rows, of which the map keeps the last given.
    let in_order = BTreeMap::from_iter(rows);
    Ok(in_order.into_values().rev().flatten().collect())
}
