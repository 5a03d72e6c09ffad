//! The rocpd SQLite database. Only its tables are read, since its views hide broken rows.

mod counters;
mod dispatches;
mod error;
mod file;
mod lost_rows;
mod pages;
mod process;
mod references;
mod schema;
mod tables;
mod timings;
mod value;

use core_tensor::Result;
use core_tensor::support::try_map;
use rusqlite::Connection;

pub(super) use self::file::DatabaseFile;
use self::schema::Schema;
use self::tables::Tables;
use super::options::ReadOptions;
use super::progress::FileProgress;
use crate::Process;

pub(super) const MAGIC: &[u8] = b"SQLite format 3\0";

/// Each connection parses the whole schema, which is long in a merged file. So a further one is
/// opened only for this many times as much data.
const DATA_PER_SCHEMA_BYTE: u64 = 64;

pub(super) fn read(
    file: &DatabaseFile,
    options: &ReadOptions,
    progress: &FileProgress<'_>,
) -> Result<Vec<Process>> {
    let connection = file.connect()?;
    let schema = Schema::read(&connection)?;
    let suffixes = schema.process_suffixes()?;
    let read_share = |connection: &Connection, suffixes: &[&str]| -> Result<Vec<Process>> {
        let tables = |suffix| Tables {
            file,
            connection,
            schema: &schema,
            suffix,
            progress,
        };
        let read = |&suffix| process::read(&tables(suffix), options);
        suffixes.iter().map(read).collect()
    };

    let worthwhile = file.size() / (DATA_PER_SCHEMA_BYTE * schema.bytes().max(1));
    let most = rayon::current_num_threads().min(suffixes.len());
    let connections = worthwhile.min(most as u64) as usize;
    if connections <= 1 {
        return read_share(&connection, &suffixes);
    }
    drop(connection);
    let shares: Vec<_> = suffixes
        .chunks(suffixes.len().div_ceil(connections))
        .collect();
    let shares = try_map(shares, |share| read_share(&file.connect()?, share))?;
    Ok(shares.into_iter().flatten().collect())
}
