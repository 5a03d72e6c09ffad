//! Fetches the numbers of a long table through an SQL function.
//!
//! SQLite hands a function its arguments for a fraction of what it costs to ask for each column of
//! a result row.

use std::cell::RefCell;
use std::mem;

use core_tensor::Result;
use rusqlite::Connection;
use rusqlite::functions::{Context, FunctionFlags};

use super::error::from_sqlite;
use super::value::cell;
use crate::model::Cell;

const BATCH_CELLS: usize = 1024;

thread_local! {
    /// SQLite calls the function on the thread that steps the query, so this needs no lock. It is
    /// empty except during a step.
    static GATHERED: RefCell<Vec<Cell>> = const { RefCell::new(Vec::new()) };
}

/// Visits the cells of each row of `SELECT columns FROM source`.
pub(super) fn scan<const N: usize>(
    connection: &Connection,
    columns: &[String; N],
    source: &str,
    mut visit: impl FnMut(&[Cell; N]) -> Result<()>,
) -> Result<()> {
    // The file's own schema must not be able to call the function.
    let flags = FunctionFlags::SQLITE_UTF8 | FunctionFlags::SQLITE_DIRECTONLY;
    connection
        .create_scalar_function("gather", -1, flags, gather::<N>)
        .map_err(from_sqlite)?;
    let query = format!("SELECT 1 FROM {source} WHERE gather({})", columns.join(","));
    let mut statement = connection.prepare(&query).map_err(from_sqlite)?;
    let mut full_batches = statement.query([]).map_err(from_sqlite)?;
    let mut batch = Vec::new();
    loop {
        let goes_on = full_batches.next().map(|row| row.is_some());
        batch.clear();
        GATHERED.with_borrow_mut(|cells| mem::swap(&mut batch, cells));
        // A bad row is reported before damage that lies beyond it.
        for row in batch.as_chunks().0 {
            visit(row)?;
        }
        if !goes_on.map_err(from_sqlite)? {
            return Ok(());
        }
    }
}

/// Appends its `N` arguments to `GATHERED`, and is true once that is a full batch.
fn gather<const N: usize>(arguments: &mut Context<'_>) -> rusqlite::Result<bool> {
    let mut row = [Cell::Missing; N];
    for (index, slot) in row.iter_mut().enumerate() {
        *slot = cell(arguments.get_raw(index));
    }
    GATHERED.with_borrow_mut(|cells| {
        cells.extend_from_slice(&row);
        Ok(cells.len() >= BATCH_CELLS)
    })
}
