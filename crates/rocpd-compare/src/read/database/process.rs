//! One process of a database: its identity, dispatches and copies.

use core_tensor::{Error, Result};

use super::dispatches;
use super::tables::Tables;
use crate::memory::try_push;
use crate::model::Span;
use crate::{CopyDirection, MemoryCopy, Process};

/// Later minor versions only add tables and columns.
const SCHEMA_MAJOR: &str = "3";

pub(super) fn read(tables: &Tables<'_>, timings_only: bool) -> Result<Process> {
    let mut process = identity(tables)?;
    process.dispatches = if timings_only {
        dispatches::timings(tables)?
    } else {
        dispatches::all_fields(tables)?
    };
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
    tables.scan("info_process", ["pid", "init"], |[pid, init]| {
        if process.pid.is_none() {
            (process.pid, process.init_time) = (pid.integer()?, init.integer()?);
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
