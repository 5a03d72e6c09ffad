//! One process of a database: its identity, dispatches and copies.

use core_tensor::{Error, Result};

use super::tables::Tables;
use super::{counters, dispatches, timings};
use crate::memory::try_push;
use crate::model::Span;
use crate::read::options::ReadOptions;
use crate::{CopyDirection, MemoryCopy, Process};

/// Later minor versions only add tables and columns.
const SCHEMA_MAJOR: &str = "3";

pub(super) fn read(tables: &Tables<'_>, options: &ReadOptions) -> Result<Process> {
    let mut process = identity(tables)?;
    if options.timings_only {
        timings::read(tables, &mut process)?;
    } else {
        dispatches::read(tables, &mut process)?;
    }
    if options.counters {
        process.counters = counters::read(tables)?;
    }
    process.copies = Some(copies(tables)?);
    Ok(process)
}

fn identity(tables: &Tables<'_>) -> Result<Process> {
    let mut process = Process::default();
    let mut version = None;
    tables.scan("metadata", ["tag", "value"], |[tag, value]| {
        match tag.text().as_deref() {
            Some("schema_version") => version = value.text(),
            Some("guid") => process.guid = value.text().filter(|guid| !guid.is_empty()),
            _ => {}
        }
        Ok(())
    })?;
    require_known_schema(version.as_deref())?;

    // The profiler writes one row to each of these; the first stands for the process.
    let columns = ["pid", "init", tables.optional("info_process", "fini")];
    tables.scan("info_process", columns, |[pid, init, fini]| {
        if process.pid.is_none() {
            (process.pid, process.init_time) = (pid.integer()?, init.integer()?);
            process.end_time = fini.if_integer();
        }
        Ok(())
    })?;
    tables.scan("info_node", ["hostname"], |[host]| {
        if process.host.is_none() {
            process.host = host.text().filter(|host| !host.is_empty());
        }
        Ok(())
    })?;
    Ok(process)
}

fn require_known_schema(version: Option<&str>) -> Result<()> {
    match version {
        Some(version) if version.split('.').next() == Some(SCHEMA_MAJOR) => Ok(()),
        Some(version) => Err(Error::unsupported(format_args!(
            "the rocpd schema version is {version}; only {SCHEMA_MAJOR} and {SCHEMA_MAJOR}.x can \
             be read"
        ))),
        None => Err(Error::malformed("the rocpd metadata has no schema_version")),
    }
}

fn copies(tables: &Tables<'_>) -> Result<Vec<MemoryCopy>> {
    let mut rows = Vec::new();
    let columns = ["start", "end", "size", "name_id"];
    tables.scan_numbers("memory_copy", columns, |[start, end, size, name_id]| {
        let span = Span::new(start.cell, end.cell);
        try_push(&mut rows, (span, size.integer()?, name_id.reference()))
    })?;
    let name_ids = rows.iter().map(|&(_, _, name_id)| name_id);
    let directions = tables.look_up("string", ["string"], name_ids, |[name]| {
        Ok(name.text().map(|name| CopyDirection::from_name(&name)))
    })?;
    let copy = |(span, size, name_id): (_, _, Option<u64>)| MemoryCopy {
        span,
        size,
        direction: name_id.and_then(|id| directions.get(&id)?.clone()),
    };
    Ok(rows.into_iter().map(copy).collect())
}
