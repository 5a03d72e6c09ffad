//! One dispatch as the JSON has it.

use core_tensor::{Error, Result};

use crate::model::{Cell, Label, Launch, Span};
use crate::read::collector::{Collector, StoredLaunch, dimensions};

#[derive(Debug, Default, PartialEq)]
pub(super) struct Record {
    pub(super) start: Cell,
    pub(super) end: Cell,
    pub(super) thread: Cell,
    pub(super) stream: Cell,
    pub(super) correlation: Cell,
    pub(super) range: Cell,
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

impl Record {
    pub(super) fn add_to(
        &self,
        collector: &mut Collector<StoredLaunch>,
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
            let launch = StoredLaunch {
                launch: self.launch().map_err(in_dispatch)?,
                range: self.range.if_integer(),
            };
            let span = Span::new(self.start, self.end);
            collector.push(Label::Id(id), span, correlation, launch)?;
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
