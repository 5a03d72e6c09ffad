//! Sorts the rows of a kernel trace or a counter collection into processes.

use core_tensor::{Error, Result};
use foldhash::{HashMap, HashSet};

use super::column::Column;
use super::row::{self, Row, Symbols};
use crate::Process;
use crate::model::Launch;
use crate::read::collector::Collector;
use crate::read::counters::Counters;

/// The processes in order of first appearance.
#[derive(Default)]
pub(super) struct Processes {
    /// The index of each process, by guid and then by pid. Either may be absent.
    indices: HashMap<Vec<u8>, HashMap<Option<u64>, usize>>,
    processes: Vec<Rows>,
    symbols: Symbols,
}

#[derive(Default)]
struct Rows {
    guid: String,
    pid: Option<u64>,
    dispatches: Collector<Launch>,
    counted_ids: HashSet<u64>,
    counters: Counters<Vec<u8>>,
}

impl Processes {
    pub(super) fn add_trace_row(&mut self, row: &Row<'_>, line: u64) -> Result<()> {
        let index = self.index_of(row.bare(Column::Guid), None);
        self.add_dispatch(index, row, line)
    }

    /// A dispatch has a row for each counter. The first stands for the dispatch.
    pub(super) fn add_counter_row(
        &mut self,
        row: &Row<'_>,
        line: u64,
        keeps_values: bool,
    ) -> Result<()> {
        let index = self.index_of(row.bare(Column::Guid), row.integer(Column::Pid)?);
        let id = row.integer(Column::Id)?;
        let id = id.ok_or_else(|| Error::malformed("the row has no Dispatch_Id"))?;
        if self.processes[index].counted_ids.insert(id) {
            self.add_dispatch(index, row, line)?;
        }
        if keeps_values && let Some(value) = row.float(Column::CounterValue)? {
            self.processes[index]
                .counters
                .add(row.bare(Column::CounterName), id, value)?;
        }
        Ok(())
    }

    pub(super) fn finish(self) -> Vec<Process> {
        let process = |rows: Rows| Process {
            guid: Some(rows.guid).filter(|guid| !guid.is_empty()),
            pid: rows.pid,
            dispatches: rows.dispatches.finish(|launch| launch),
            counters: rows.counters.finish(|name| row::text(&name, true)),
            ..Process::default()
        };
        self.processes.into_iter().map(process).collect()
    }

    fn add_dispatch(&mut self, index: usize, row: &Row<'_>, line: u64) -> Result<()> {
        let launch = row.launch(&mut self.symbols)?;
        let dispatches = &mut self.processes[index].dispatches;
        dispatches.push(row.label(line)?, row.span(), row.correlation()?, launch)
    }

    fn index_of(&mut self, guid: &[u8], pid: Option<u64>) -> usize {
        if let Some(&index) = self.indices.get(guid).and_then(|by_pid| by_pid.get(&pid)) {
            return index;
        }
        let index = self.processes.len();
        self.indices
            .entry(guid.to_owned())
            .or_default()
            .insert(pid, index);
        self.processes.push(Rows {
            guid: row::text(guid, true),
            pid,
            ..Rows::default()
        });
        index
    }
}
