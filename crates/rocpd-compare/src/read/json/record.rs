//! The JSON's lists of dispatches.

use core_tensor::{Error, Result};
use foldhash::HashSet;

use super::scanner::Scanner;
use super::{keys, usual_layout};
use crate::model::{Cell, Label, Launch, Span};
use crate::read::collector::{Collector, dimensions};

/// The dispatches of one list, whose launches have an agent's handle as their `agent`. A bad record
/// is an error only if its list turns out to be the one that is used.
pub(super) type DispatchList = Result<Collector<Launch>>;

#[derive(Debug, Default, PartialEq)]
pub(super) struct Record {
    pub(super) start: Cell,
    pub(super) end: Cell,
    pub(super) thread: Cell,
    pub(super) stream: Cell,
    pub(super) correlation: Cell,
    pub(super) info: Info,
}

#[derive(Debug, Default, PartialEq)]
pub(super) struct Info {
    pub(super) id: Cell,
    pub(super) kernel_id: Cell,
    pub(super) agent: Cell,
    pub(super) queue: Cell,
    pub(super) scratch: Cell,
    pub(super) lds: Cell,
    pub(super) workgroup: [Cell; 3],
    pub(super) grid: [Cell; 3],
}

/// Reads `buffer_records.kernel_dispatch` or one of its other names.
pub(super) fn dispatch_list(json: &mut Scanner<'_>) -> Result<DispatchList> {
    let read = |json: &mut Scanner<'_>| match json.try_template(usual_layout::dispatch) {
        Some(record) => Ok(record),
        None => keys::dispatch(json),
    };
    list(json, read, |_| true)
}

/// Reads `callback_records.counter_collection`, which has a record per dispatch and pass.
pub(super) fn counter_list(json: &mut Scanner<'_>) -> Result<DispatchList> {
    let mut seen = HashSet::default();
    list(json, keys::counter_record, |id| seen.insert(id))
}

fn list(
    json: &mut Scanner<'_>,
    read: impl Fn(&mut Scanner<'_>) -> Result<Record>,
    mut is_wanted: impl FnMut(u64) -> bool,
) -> Result<DispatchList> {
    let mut list = Ok(Collector::default());
    if json.peek()? != b'[' {
        return json.skip().map(|()| list);
    }
    json.each_item(|json| {
        let position = json.position();
        let record = read(json)?;
        if let Ok(collector) = &mut list
            && let Err(error) = record.add_to(collector, &mut is_wanted)
        {
            list = Err(error.with_position(position));
        }
        Ok(())
    })?;
    Ok(list)
}

impl Record {
    fn add_to(
        &self,
        collector: &mut Collector<Launch>,
        is_wanted: impl FnOnce(u64) -> bool,
    ) -> Result<()> {
        let correlation = self.correlation.optional("correlation_id")?;
        let (id, correlation) = match (self.info.id.optional("dispatch_id")?, correlation) {
            (Some(id), correlation) => (id, correlation),
            (None, Some(id)) => (id, None),
            (None, None) => {
                let message = "a record has neither a dispatch_id nor a correlation_id";
                return Err(Error::malformed(message));
            }
        };
        if is_wanted(id) {
            let in_dispatch = |error: Error| error.context(format_args!("dispatch {id}"));
            let launch = self.launch().map_err(in_dispatch)?;
            let span = Span::new(self.start, self.end);
            collector.push(Label::Id(id), span, correlation, launch);
        }
        Ok(())
    }

    fn launch(&self) -> Result<Launch> {
        let size = |[x, y, z]: [Cell; 3], key| -> Result<_> {
            let size = [x.optional(key)?, y.optional(key)?, z.optional(key)?];
            Ok(dimensions(size))
        };
        Ok(Launch {
            kernel_id: self.info.kernel_id.optional("kernel_id")?,
            agent: self.info.agent.optional("agent_id")?,
            queue: self.info.queue.optional("queue_id")?,
            stream: self.stream.optional("stream_id")?,
            thread: self.thread.optional("thread_id")?,
            scratch: self.info.scratch.optional("private_segment_size")?,
            lds: self.info.lds.optional("group_segment_size")?,
            workgroup: size(self.info.workgroup, "workgroup_size")?,
            grid: size(self.info.grid, "grid_size")?,
            ..Launch::default()
        })
    }
}
