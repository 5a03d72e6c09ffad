//! Fetches the numbers of a long table through an SQL function.
//!
//! SQLite hands a function its arguments for a fraction of what it costs to ask for each column of
//! a result row.

use std::mem;
use std::sync::{Arc, Mutex, PoisonError};

use core_tensor::Result;
use rusqlite::Connection;
use rusqlite::functions::{Context, FunctionFlags};

use super::from_sqlite;
use super::row::cell;
use crate::model::Cell;

const BATCH_CELLS: usize = 1024;

/// Visits the cells of each row of `SELECT columns FROM source`. `columns` must not be empty.
pub(super) fn scan(
    connection: &Connection,
    columns: &[String],
    source: &str,
    mut visit: impl FnMut(&[Cell]) -> Result<()>,
) -> Result<()> {
    let gathered = define_gather(connection).map_err(from_sqlite)?;
    let query = format!("SELECT 1 FROM {source} WHERE gather({})", columns.join(","));
    let mut statement = connection.prepare(&query).map_err(from_sqlite)?;
    let mut full_batches = statement.query([]).map_err(from_sqlite)?;
    let mut batch = Vec::new();
    loop {
        let goes_on = full_batches.next().map(|row| row.is_some());
        batch.clear();
        mem::swap(
            &mut batch,
            &mut gathered.lock().unwrap_or_else(PoisonError::into_inner),
        );
        // A bad row is reported before damage that lies beyond it.
        batch.chunks_exact(columns.len()).try_for_each(&mut visit)?;
        if !goes_on.map_err(from_sqlite)? {
            return Ok(());
        }
    }
}

/// `gather(…)` appends its arguments to the returned list, and is true once that is a full batch.
fn define_gather(connection: &Connection) -> rusqlite::Result<Arc<Mutex<Vec<Cell>>>> {
    let gathered = Arc::new(Mutex::new(Vec::new()));
    let cells = Arc::clone(&gathered);
    let gather = move |arguments: &mut Context<'_>| {
        let mut cells = cells.lock().unwrap_or_else(PoisonError::into_inner);
        cells.extend((0..arguments.len()).map(|index| cell(arguments.get_raw(index))));
        Ok(cells.len() >= BATCH_CELLS)
    };
    // The file's own schema must not be able to call it.
    let flags = FunctionFlags::SQLITE_UTF8 | FunctionFlags::SQLITE_DIRECTONLY;
    connection.create_scalar_function("gather", -1, flags, gather)?;
    Ok(gathered)
}
