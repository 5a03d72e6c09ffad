//! Reads records key by key, in any order and spacing.
//!
//! Each key overwrites what an earlier one of its name gave, so the last of a repeated key wins.

use core_tensor::{Error, Result};

use super::record::{Info, Record};
use super::scanner::Scanner;
use crate::memory::try_push;
use crate::model::{Cell, Span};
use crate::{CopyDirection, MemoryCopy};

pub(super) fn dispatch(json: &mut Scanner<'_>) -> Result<Record> {
    let mut record = Record::default();
    json.enter_object()?;
    while let Some(key) = json.next_key()? {
        match key {
            b"start_timestamp" => record.start = json.integer()?,
            b"end_timestamp" => record.end = json.integer()?,
            b"thread_id" => record.thread = json.integer()?,
            b"stream_id" => record.stream = wrapped(json, b"handle")?,
            b"correlation_id" => (record.correlation, record.range) = correlation(json)?,
            b"dispatch_info" => record.info = info(json)?,
            _ => json.skip()?,
        }
    }
    Ok(record)
}

/// If `values` is given, it receives the id and the value of each counter's instance.
pub(super) fn counter_record(
    json: &mut Scanner<'_>,
    mut values: Option<&mut Vec<(u64, f64)>>,
) -> Result<Record> {
    let (mut record, mut thread, mut stream) = (Record::default(), None, None);
    json.enter_object()?;
    while let Some(key) = json.next_key()? {
        match key {
            b"dispatch_data" => record = dispatch(json)?,
            b"records" => match &mut values {
                Some(values) => json.each_item(|json| try_push(values, counter_value(json)?))?,
                None => json.skip()?,
            },
            b"thread_id" => thread = Some(json.integer()?),
            b"stream_id" => stream = Some(wrapped(json, b"handle")?),
            _ => json.skip()?,
        }
    }
    record.thread = thread.unwrap_or(record.thread);
    record.stream = stream.unwrap_or(record.stream);
    Ok(record)
}

fn counter_value(json: &mut Scanner<'_>) -> Result<(u64, f64)> {
    let position = json.position();
    let (mut id, mut value) = (None, None);
    json.enter_object()?;
    while let Some(key) = json.next_key()? {
        match key {
            b"counter_id" => id = wrapped(json, b"handle")?.if_integer(),
            b"value" => value = json.float()?,
            _ => json.skip()?,
        }
    }
    id.zip(value).ok_or_else(|| {
        Error::malformed("a counter's record lacks a counter_id or a numeric value")
            .with_position(position)
    })
}

/// The internal id, and the external one. That names a range if kernels are renamed.
fn correlation(json: &mut Scanner<'_>) -> Result<(Cell, Cell)> {
    if json.peek()? != b'{' {
        return Ok((json.integer()?, Cell::Missing));
    }
    let (mut internal, mut external) = (Cell::Missing, Cell::Missing);
    json.enter_object()?;
    while let Some(key) = json.next_key()? {
        match key {
            b"internal" => internal = json.integer()?,
            b"external" => external = json.integer()?,
            _ => json.skip()?,
        }
    }
    Ok((internal, external))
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
