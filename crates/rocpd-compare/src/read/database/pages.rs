//! Reads the numbers of a long table straight from its pages, several times as fast as a query.
//!
//! It knows only sound, ordinary tables, and never refuses one: at any surprise it stops, and
//! SQLite reads the remaining rows or names the damage.

mod columns;
mod record;
#[cfg(test)]
mod tests;

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};

use core_tensor::{Error, Result};
use rusqlite::Connection;

use self::columns::Column;
use self::record::Record;
use super::file::DatabaseFile;
use super::schema::root_page;
use crate::model::Cell;

/// The first byte of a table's pages, in SQLite's file format.
pub(super) const INTERIOR_PAGE: u8 = 5;
pub(super) const LEAF_PAGE: u8 = 13;
pub(super) const LEAF_HEADER_BYTES: usize = 8;
const INTERIOR_HEADER_BYTES: usize = 12;
/// SQLite refuses a deeper tree.
pub(super) const MAX_DEPTH: usize = 20;
/// Pages that follow each other in the file are read together, up to this size.
const READ_BYTES: usize = 128 << 10;

/// Visits the first rows of `table`, and tells whether those were all. A column that is `None`
/// reads as missing.
pub(super) fn scan<const N: usize>(
    database: &DatabaseFile,
    connection: &Connection,
    table: &str,
    columns: [Option<&str>; N],
    visit: impl FnMut([Cell; N]) -> Result<()>,
) -> Result<bool> {
    let root = root_page(connection, table).filter(|_| database.has_plain_pages());
    let Some((root, (columns, record))) = root.zip(columns::locate(connection, table, columns))
    else {
        return Ok(false);
    };
    let mut walk = Walk {
        file: File::open(database.path())?,
        page_size: database.page_size() as usize,
        columns,
        record,
        last_row_id: None,
        visit,
    };
    match walk.pages(&[root], 0) {
        Ok(()) => Ok(true),
        Err(Stop::Surprise) => Ok(false),
        Err(Stop::Visitor(error)) => Err(error),
    }
}

enum Stop {
    Surprise,
    Visitor(Error),
}

struct Walk<const N: usize, V> {
    file: File,
    page_size: usize,
    columns: [Column; N],
    record: Record,
    /// Row ids must grow, so that a damaged tree cannot lead to a page twice.
    last_row_id: Option<i64>,
    visit: V,
}

impl<const N: usize, V: FnMut([Cell; N]) -> Result<()>> Walk<N, V> {
    fn pages(&mut self, numbers: &[u32], depth: usize) -> Result<(), Stop> {
        let neighbours = numbers.chunk_by(|page, next| page.checked_add(1) == Some(*next));
        let pages_per_read = READ_BYTES / self.page_size;
        let mut buffer = Vec::new();
        for run in neighbours.flat_map(|run| run.chunks(pages_per_read)) {
            buffer.resize(run.len() * self.page_size, 0);
            self.read(run[0], &mut buffer).ok_or(Stop::Surprise)?;
            for page in buffer.chunks(self.page_size) {
                match page[0] {
                    LEAF_PAGE => self.leaf(page)?,
                    INTERIOR_PAGE if depth < MAX_DEPTH => {
                        self.pages(&children(page).ok_or(Stop::Surprise)?, depth + 1)?;
                    }
                    _ => return Err(Stop::Surprise),
                }
            }
        }
        Ok(())
    }

    fn read(&mut self, first_page: u32, pages: &mut [u8]) -> Option<()> {
        let offset = u64::from(first_page.checked_sub(1)?) * self.page_size as u64;
        self.file.seek(SeekFrom::Start(offset)).ok()?;
        self.file.read_exact(pages).ok()
    }

    fn leaf(&mut self, page: &[u8]) -> Result<(), Stop> {
        for offset in cell_offsets(page, LEAF_HEADER_BYTES).ok_or(Stop::Surprise)? {
            let row = self.row(page, offset).ok_or(Stop::Surprise)?;
            (self.visit)(row).map_err(Stop::Visitor)?;
        }
        Ok(())
    }

    #[inline]
    fn row(&mut self, page: &[u8], offset: usize) -> Option<[Cell; N]> {
        let row_id = self.record.parse(page, offset)?;
        if self.last_row_id.replace(row_id) >= Some(row_id) {
            return None;
        }
        let mut row = [Cell::Missing; N];
        for (cell, column) in row.iter_mut().zip(&self.columns) {
            *cell = column.read(&self.record, row_id, page)?;
        }
        Some(row)
    }
}

/// The numbers of the pages below an interior page, in order.
fn children(page: &[u8]) -> Option<Vec<u32>> {
    // The right-most child stands in the header, and every other starts a cell.
    let offsets = cell_offsets(page, INTERIOR_HEADER_BYTES)?.chain([8]);
    let number = |offset| Some(u32::from_be_bytes(*page.get(offset..)?.first_chunk()?));
    offsets.map(number).collect()
}

/// Where the cells of a page start. Only an empty table has a page without cells.
fn cell_offsets(page: &[u8], header_bytes: usize) -> Option<impl Iterator<Item = usize>> {
    let count = usize::from(u16::from_be_bytes([page[3], page[4]]));
    let (pointers, _) = page[header_bytes..].as_chunks();
    let offset = |&pointer| usize::from(u16::from_be_bytes(pointer));
    (count > 0).then_some(pointers.get(..count)?.iter().map(offset))
}
