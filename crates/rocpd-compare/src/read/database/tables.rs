//! Scans of one process's tables.

use std::collections::BTreeSet;

use core_tensor::{Error, Result};
use foldhash::{HashMap, HashSet};
use rusqlite::Connection;

use super::row::{Numbers, Row, cell};
use super::{batches, from_sqlite};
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

    /// As [`scan`](Self::scan), and faster, for the tables that grow with the run.
    pub(super) fn scan_numbers(
        &self,
        table: &str,
        columns: &[&str],
        mut visit: impl FnMut(&Numbers<'_>) -> Result<()>,
    ) -> Result<()> {
        self.with_table(table, columns, |name, list| {
            let mut count = 0;
            let source = format!("{name} NOT INDEXED");
            batches::scan(self.connection, list, &source, |cells| {
                count += 1;
                self.conclude_row(count, visit(&Numbers { cells, columns }))
            })
        })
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
        self.with_table(table, columns, |name, list| {
            let query = format!("SELECT {} FROM {name} {clause}", list.join(", "));
            self.run(&query, columns, visit)
        })
    }

    /// Checks that the table has the columns, and gives `read` their names quoted.
    fn with_table(
        &self,
        table: &str,
        columns: &[&str],
        read: impl FnOnce(&str, &[String]) -> Result<()>,
    ) -> Result<()> {
        let name = format!("rocpd_{table}{}", self.suffix);
        let list: Vec<_> = columns.iter().map(|column| quoted(column)).collect();
        self.require_columns(&name, columns)
            .and_then(|()| read(&quoted(&name), &list))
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
            let values = (0..columns.len()).map(|column| row.get_ref(column));
            let values = &values.collect::<Result<Vec<_>, _>>().map_err(from_sqlite)?;
            let cells = &values.iter().copied().map(cell).collect::<Vec<_>>();
            let numbers = Numbers { cells, columns };
            self.conclude_row(count, visit(&Row { numbers, values }))?;
        }
        Ok(())
    }

    #[inline]
    fn conclude_row(&self, count: u64, outcome: Result<()>) -> Result<()> {
        outcome.map_err(|error| error.context(format_args!("row {count}")))?;
        if count.is_multiple_of(ROWS_PER_REPORT) {
            self.progress.advance(ROWS_PER_REPORT * TYPICAL_ROW_BYTES)?;
            if count > self.file_size / MIN_ROW_BYTES {
                return Err(Error::malformed("it has more rows than the file can hold"));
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
        self.run(&query, &["cid", "name"], &mut |row| {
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

fn quoted(identifier: &str) -> String {
    format!("\"{}\"", identifier.replace('"', "\"\""))
}
