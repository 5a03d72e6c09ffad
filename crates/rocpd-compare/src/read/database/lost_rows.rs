//! Notices that a damaged page has lost rows, which SQLite's queries skip without an error.
//!
//! `PRAGMA quick_check` finds such damage, but costs as much as reading the table. So it runs only
//! on suspicion. Rows lost in the middle leave a gap among the row ids. Rows lost at the end leave
//! their pointers behind in the table's last page.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};

use core_tensor::{Error, Result};
use rusqlite::Connection;

use super::error::from_sqlite;
use super::file::DatabaseFile;
use super::pages::{INTERIOR_PAGE, LEAF_HEADER_BYTES, LEAF_PAGE, MAX_DEPTH};
use super::schema::{quoted, root_page};

/// Checks a table whose scan gave `rows` rows.
pub(super) fn refuse(
    file: &DatabaseFile,
    connection: &Connection,
    table: &str,
    rows: u64,
) -> Result<()> {
    let is_whole = id_range(connection, table) == Some(rows)
        && root_page(connection, table)
            .is_some_and(|root| last_page_is_whole(file, root).unwrap_or(false));
    if is_whole {
        return Ok(());
    }
    let query = format!("PRAGMA quick_check({})", quoted(table));
    let outcome: String = connection
        .query_row(&query, [], |row| row.get(0))
        .map_err(from_sqlite)?;
    if outcome == "ok" {
        return Ok(());
    }
    let cause = outcome.lines().last().unwrap_or_default();
    Err(Error::malformed(format_args!(
        "the database is damaged ({cause})"
    )))
}

/// How many rows the table has if its ids have no gap.
fn id_range(connection: &Connection, table: &str) -> Option<u64> {
    let table = quoted(table);
    let query = format!(
        "SELECT ifnull((SELECT max(rowid) FROM {table}) - (SELECT min(rowid) FROM {table}) + 1, 0)"
    );
    let rows: i64 = connection.query_row(&query, [], |row| row.get(0)).ok()?;
    rows.try_into().ok()
}

fn last_page_is_whole(database: &DatabaseFile, root: u32) -> io::Result<bool> {
    let mut file = File::open(database.path())?;
    let mut page = vec![0; database.page_size() as usize];
    let mut number = root;
    for _ in 0..MAX_DEPTH {
        let offset = u64::from(number.saturating_sub(1)) * database.page_size();
        file.seek(SeekFrom::Start(offset))?;
        file.read_exact(&mut page)?;
        match page[..] {
            // Bytes 8 to 11 name the right-most child.
            [INTERIOR_PAGE, _, _, _, _, _, _, _, a, b, c, d, ..] => {
                number = u32::from_be_bytes([a, b, c, d]);
            }
            [LEAF_PAGE, ..] => return Ok(!has_uncounted_row(&page)),
            _ => break,
        }
    }
    Ok(false)
}

/// Whether the pointer after the last one that the page counts also leads into its rows.
fn has_uncounted_row(leaf: &[u8]) -> bool {
    let number_at = |offset: usize| {
        let bytes = leaf.get(offset..)?.first_chunk()?;
        Some(usize::from(u16::from_be_bytes(*bytes)))
    };
    let (Some(count), Some(rows_start)) = (number_at(3), number_at(5)) else {
        return true;
    };
    let slot = LEAF_HEADER_BYTES + 2 * count;
    slot + 2 <= rows_start
        && number_at(slot).is_some_and(|pointer| (rows_start..leaf.len()).contains(&pointer))
}
