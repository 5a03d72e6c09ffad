//! Scans of one process's tables.

use std::collections::BTreeSet;

use core_tensor::{Error, Result};
use foldhash::{HashMap, HashSet};
use rusqlite::Connection;
use rusqlite::types::ValueRef;

use super::from_sqlite;
use crate::model::Cell;
use crate::read::progress::FileProgress;

const ROWS_PER_REPORT: u64 = 4096;
/// About the size of a row. It only serves the progress bar.
const TYPICAL_ROW_BYTES: u64 = 90;
/// No row takes less. A table that yields more rows than this allows has pages that repeat.
const MIN_ROW_BYTES: u64 = 4;

/// The tables whose names end in one suffix.
pub(super) struct Tables<'a> {
    pub(super) connection: &'a Connection,
    /// Every table of the file, in lower case.
    pub(super) names: &'a HashSet<String>,
    pub(super) suffix: &'a str,
    pub(super) file_size: u64,
    pub(super) progress: &'a FileProgress<'a>,
}

/// A row, whose columns are numbered as they were asked for.
pub(super) struct Row<'a> {
    row: &'a rusqlite::Row<'a>,
    columns: &'a [&'a str],
}

impl Tables<'_> {
    /// Visits every row of `rocpd_<table><suffix>`.
    pub(super) fn scan(
        &self,
        table: &str,
        columns: &[&str],
        mut visit: impl FnMut(&Row<'_>) -> Result<()>,
    ) -> Result<()> {
        self.select(table, columns, "NOT INDEXED", &mut visit)
    }

    /// Reads the rows with the given ids, which are few. The first of `columns` is `id`.
    pub(super) fn look_up<T>(
        &self,
        table: &str,
        columns: &[&str],
        ids: impl IntoIterator<Item = Option<u64>>,
        read: impl Fn(&Row<'_>) -> Result<T>,
    ) -> Result<HashMap<u64, T>> {
        let ids: BTreeSet<_> = ids.into_iter().flatten().collect();
        let ids: Vec<_> = ids.iter().map(u64::to_string).collect();
        let filter = format!("WHERE id IN ({})", ids.join(","));
        let mut found = HashMap::default();
        self.select(table, columns, &filter, &mut |row| {
            if let Some(id) = row.reference(0) {
                found.entry(id).or_insert(read(row)?);
            }
            Ok(())
        })?;
        Ok(found)
    }

    fn select(
        &self,
        table: &str,
        columns: &[&str],
        clause: &str,
        visit: &mut dyn FnMut(&Row<'_>) -> Result<()>,
    ) -> Result<()> {
        let name = format!("rocpd_{table}{}", self.suffix);
        let list: Vec<_> = columns.iter().map(|column| quoted(column)).collect();
        let query = format!("SELECT {} FROM {} {clause}", list.join(", "), quoted(&name));
        self.require_columns(&name, columns)
            .and_then(|()| self.run(&query, columns, visit))
            .map_err(|error| error.context(format_args!("table {name}")))
    }

    fn run(
        &self,
        query: &str,
        columns: &[&str],
        visit: &mut dyn FnMut(&Row<'_>) -> Result<()>,
    ) -> Result<()> {
        let mut statement = self.connection.prepare(query).map_err(from_sqlite)?;
        let mut rows = statement.query([]).map_err(from_sqlite)?;
        let mut count = 0;
        while let Some(row) = rows.next().map_err(from_sqlite)? {
            count += 1;
            visit(&Row { row, columns }).map_err(|e| e.context(format_args!("row {count}")))?;
            if count % ROWS_PER_REPORT == 0 {
                self.progress.advance(ROWS_PER_REPORT * TYPICAL_ROW_BYTES)?;
                if count > self.file_size / MIN_ROW_BYTES {
                    return Err(Error::malformed("it has more rows than the file can hold"));
                }
            }
        }
        Ok(())
    }

    /// SQLite would take a quoted name that is no column for a string, and compute a generated one.
    fn require_columns(&self, name: &str, columns: &[&str]) -> Result<()> {
        if !self.names.contains(&name.to_ascii_lowercase()) {
            return Err(Error::malformed("it is missing"));
        }
        let mut stored = Vec::new();
        let query = format!("PRAGMA table_info({})", quoted(name));
        self.run(&query, &[], &mut |row| {
            stored.extend(row.text(1));
            Ok(())
        })?;
        let is_stored = |column: &str| stored.iter().any(|name| name.eq_ignore_ascii_case(column));
        match columns.iter().find(|column| !is_stored(column)) {
            Some(column) => Err(Error::malformed(format_args!("it has no column {column}"))),
            None => Ok(()),
        }
    }
}

impl Row<'_> {
    #[inline]
    pub(super) fn cell(&self, column: usize) -> Cell {
        match self.value(column) {
            ValueRef::Null => Cell::Missing,
            ValueRef::Integer(value) => value.try_into().map_or(Cell::Other, Cell::Integer),
            // The profiler's unsigned values that SQLite's signed integers cannot hold.
            ValueRef::Real(value) if (i64::MAX as f64..=u64::MAX as f64).contains(&value) => {
                Cell::Integer(value as u64)
            }
            _ => Cell::Other,
        }
    }

    #[inline]
    pub(super) fn integer(&self, column: usize) -> Result<Option<u64>> {
        self.cell(column).optional(self.columns[column])
    }

    /// Another table's id. Anything but an integer leads nowhere.
    #[inline]
    pub(super) fn reference(&self, column: usize) -> Option<u64> {
        match self.cell(column) {
            Cell::Integer(id) => Some(id),
            _ => None,
        }
    }

    pub(super) fn text(&self, column: usize) -> Option<String> {
        text(self.value(column))
    }

    #[inline]
    fn value(&self, column: usize) -> ValueRef<'_> {
        self.row.get_ref(column).unwrap_or(ValueRef::Null)
    }
}

/// A value as text, with U+FFFD for what is not UTF-8.
pub(super) fn text(value: ValueRef<'_>) -> Option<String> {
    match value {
        ValueRef::Null => None,
        ValueRef::Integer(number) => Some(number.to_string()),
        ValueRef::Real(number) => Some(number.to_string()),
        ValueRef::Text(bytes) | ValueRef::Blob(bytes) => {
            Some(String::from_utf8_lossy(bytes).into_owned())
        }
    }
}

fn quoted(identifier: &str) -> String {
    format!("\"{}\"", identifier.replace('"', "\"\""))
}
