//! The rocpd SQLite database. Only its tables are read, since its views hide broken rows.

mod batches;
mod dispatches;
mod file;
mod process;
mod row;
mod tables;

use core_tensor::{Error, ErrorKind, Result};
use foldhash::HashSet;
use rayon::prelude::*;
use rusqlite::{Connection, ErrorCode};

pub(super) use self::file::DatabaseFile;
use self::tables::Tables;
use super::file::Reading;
use crate::Process;

pub(super) const MAGIC: &[u8] = b"SQLite format 3\0";

pub(super) fn read(file: &DatabaseFile, reading: &Reading<'_>) -> Result<Vec<Process>> {
    let names = table_names(&file.connect()?).map_err(from_sqlite)?;
    let suffixes = process_suffixes(&names)?;
    let names: HashSet<_> = names.iter().map(|name| name.to_ascii_lowercase()).collect();

    // A connection parses the whole schema, which is long in a merged file: one for each thread.
    let share = suffixes.len().div_ceil(rayon::current_num_threads());
    let read_share = |suffixes: &[&str]| -> Result<Vec<Process>> {
        let connection = file.connect()?;
        let tables = |suffix| Tables {
            connection: &connection,
            names: &names,
            suffix,
            file_size: file.size(),
            progress: &reading.progress,
        };
        let read = |&suffix| process::read(&tables(suffix), reading.timings_only);
        suffixes.iter().map(read).collect()
    };
    let shares: Vec<_> = suffixes.par_chunks(share).map(read_share).collect();
    let shares = shares.into_iter().collect::<Result<Vec<_>>>()?;
    Ok(shares.into_iter().flatten().collect())
}

/// The stored tables. Views and virtual tables are code, which an input must not get to run.
fn table_names(connection: &Connection) -> rusqlite::Result<Vec<String>> {
    let query = "SELECT name FROM sqlite_master WHERE type = 'table' AND sql LIKE 'CREATE TABLE%'";
    let mut statement = connection.prepare(query)?;
    let name = |row: &rusqlite::Row<'_>| Ok(row::text(row.get_ref(0)?).unwrap_or_default());
    statement.query_map([], name)?.collect()
}

/// What ends the names of each process's tables. There is at least one.
fn process_suffixes(names: &[String]) -> Result<Vec<&str>> {
    let has = |table: &str| names.iter().any(|name| name.eq_ignore_ascii_case(table));
    let suffixes: Vec<_> = names
        .iter()
        .filter_map(|name| name.strip_prefix("rocpd_metadata"))
        .collect();
    let what = if has("rocpd_op") {
        "a database of rocmProfileData (.rpd)"
    } else if !suffixes.is_empty() {
        return Ok(suffixes);
    } else if has("KERN") {
        "a results.db of the first rocprof"
    } else {
        "an SQLite database without a rocpd_metadata table"
    };
    Err(Error::unsupported(format_args!(
        "this is {what}, not rocprofv3's rocpd format"
    )))
}

fn from_sqlite(error: rusqlite::Error) -> Error {
    let (kind, what) = match error.sqlite_error_code() {
        Some(ErrorCode::SystemIoFailure | ErrorCode::CannotOpen | ErrorCode::DiskFull) => {
            (ErrorKind::Io, "cannot be read")
        }
        _ => (ErrorKind::Malformed, "is damaged or cut short"),
    };
    Error::new(kind, format_args!("the database {what} ({error})"))
}
