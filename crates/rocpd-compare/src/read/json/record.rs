//! The JSON's dispatch, counter and copy records.
//!
//! Each key overwrites what an earlier one of its name gave, so the last of a repeated key wins.

use core_tensor::{Error, Result};
use foldhash::HashSet;

use super::scanner::Scanner;
use crate::model::{Cell, Label, Launch, Span};
use crate::read::collector::{Collector, dimensions};
use crate::{CopyDirection, MemoryCopy};

/// The dispatches of one list, whose launches have an agent's handle as their `agent`. A bad record
/// is an error only if its list turns out to be the one that is used.
pub(super) type DispatchList = Result<Collector<Launch>>;

#[derive(Default)]
struct Record {
    start: Cell,
    end: Cell,
    thread: Cell,
    stream: Cell,
    correlation: Cell,
    info: Info,
}

#[derive(Default)]
struct Info {
    id: Cell,
    kernel_id: Cell,
    agent: Cell,
    queue: Cell,
    scratch: Cell,
    lds: Cell,
    workgroup: [Cell; 3],
    grid: [Cell; 3],
}

/// Reads `buffer_records.kernel_dispatch` or one of its other names.
pub(super) fn dispatch_list(json: &mut Scanner<'_>) -> Result<DispatchList> {
    list(json, dispatch, |_| true)
}

/// Reads `callback_records.counter_collection`, which has a record per dispatch and pass.
pub(super) fn counter_list(json: &mut Scanner<'_>) -> Result<DispatchList> {
    let mut seen = HashSet::default();
    list(json, counter_record, |id| seen.insert(id))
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

fn dispatch(json: &mut Scanner<'_>) -> Result<Record> {
    let mut record = Record::default();
    json.enter_object()?;
    while let Some(key) = json.next_key()? {
        match key {
            b"start_timestamp" => record.start = json.integer()?,
            b"end_timestamp" => record.end = json.integer()?,
            b"thread_id" => record.thread = json.integer()?,
            b"stream_id" => record.stream = wrapped(json, b"handle")?,
            b"correlation_id" => record.correlation = wrapped(json, b"internal")?,
            b"dispatch_info" => record.info = info(json)?,
            _ => json.skip()?,
        }
    }
    Ok(record)
}

fn counter_record(json: &mut Scanner<'_>) -> Result<Record> {
    let (mut record, mut thread, mut stream) = (Record::default(), None, None);
    json.enter_object()?;
    while let Some(key) = json.next_key()? {
        match key {
            b"dispatch_data" => record = dispatch(json)?,
            b"thread_id" => thread = Some(json.integer()?),
            b"stream_id" => stream = Some(wrapped(json, b"handle")?),
            _ => json.skip()?,
        }
    }
    record.thread = thread.unwrap_or(record.thread);
    record.stream = stream.unwrap_or(record.stream);
    Ok(record)
}

fn info(json: &mut Scanner<'_>) -> Result<Info> {
    let mut info = Info::default();
    if json.peek()? != b'{' {
        return json.skip().map(|()| info);
    }
    json.enter_object()?;
    while let Some(key) = json.next_key()? {
        match key {
            b"dispatch_id" => info.id = json.integer()?,
            b"kernel_id" => info.kernel_id = json.integer()?,
            b"agent_id" => info.agent = wrapped(json, b"handle")?,
            b"queue_id" => info.queue = wrapped(json, b"handle")?,
            b"private_segment_size" => info.scratch = json.integer()?,
            b"group_segment_size" => info.lds = json.integer()?,
            b"workgroup_size" => info.workgroup = size(json)?,
            b"grid_size" => info.grid = size(json)?,
            _ => json.skip()?,
        }
    }
    Ok(info)
}

fn size(json: &mut Scanner<'_>) -> Result<[Cell; 3]> {
    let mut size = [Cell::Missing; 3];
    if json.skip_null()? {
        return Ok(size);
    }
    json.enter_object()?;
    while let Some(key) = json.next_key()? {
        match key {
            b"x" => size[0] = json.integer()?,
            b"y" => size[1] = json.integer()?,
            b"z" => size[2] = json.integer()?,
            _ => json.skip()?,
        }
    }
    Ok(size)
}

/// Reads `{"handle": 7}` or the like, or a plain `7`.
#[inline]
pub(super) fn wrapped(json: &mut Scanner<'_>, name: &[u8]) -> Result<Cell> {
    if json.peek()? != b'{' {
        return json.integer();
    }
    let mut value = Cell::Missing;
    json.enter_object()?;
    while let Some(key) = json.next_key()? {
        if key == name {
            value = json.integer()?;
        } else {
            json.skip()?;
        }
    }
    Ok(value)
}

pub(super) fn memory_copy(json: &mut Scanner<'_>) -> Result<MemoryCopy> {
    let position = json.position();
    let [mut start, mut end, mut operation, mut size] = [Cell::Missing; 4];
    json.enter_object()?;
    while let Some(key) = json.next_key()? {
        match key {
            b"start_timestamp" => start = json.integer()?,
            b"end_timestamp" => end = json.integer()?,
            b"operation" => operation = json.integer()?,
            b"bytes" => size = json.integer()?,
            _ => json.skip()?,
        }
    }
    let value = |cell: Cell, key| cell.optional(key).map_err(|e| e.with_position(position));
    Ok(MemoryCopy {
        span: Span::new(start, end),
        direction: value(operation, "a copy's operation")?.map(CopyDirection::from_operation),
        size: value(size, "a copy's bytes")?,
    })
}
