//! Scans of one process's tables. A row comes as an array, to be taken apart by a pattern.

use std::array;
use std::collections::BTreeSet;

use core_tensor::{Error, Result};
use foldhash::HashMap;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, Row};

use super::error::from_sqlite;
use super::file::DatabaseFile;
use super::schema::{Schema, quoted};
use super::value::{Number, Value, cell};
use super::{lost_rows, pages};
use crate::model::Cell;
use crate::read::progress::FileProgress;

const ROWS_PER_REPORT: u64 = 4096;
/// About the size of a row. It only serves the progress bar.
const TYPICAL_ROW_BYTES: u64 = 90;
/// No row takes less. A table that yields more rows than this allows has pages that repeat.
const MIN_ROW_BYTES: u64 = 4;

/// Stands for a column that a table lacks, and reads as SQL's `NULL`.
const ABSENT: &str = "NULL";

/// The tables whose names end in one suffix.
pub(super) struct Tables<'a> {
    pub(super) file: &'a DatabaseFile,
    pub(super) connection: &'a Connection,
    pub(super) schema: &'a Schema,
    pub(super) suffix: &'a str,
    pub(super) progress: &'a FileProgress<'a>,
}

impl Tables<'_> {
    /// Whether the process has the table, with all of these columns.
    pub(super) fn has(&self, table: &str, columns: &[&str]) -> bool {
        self.require_columns(&self.whole_name(table), columns)
            .is_ok()
    }

    /// A column to ask for that the table need not have.
    pub(super) fn optional<'a>(&self, table: &str, column: &'a str) -> &'a str {
        if self.has(table, &[column]) {
            column
        } else {
            ABSENT
        }
    }

    /// Visits every row of `rocpd_<table><suffix>`.
    pub(super) fn scan<const N: usize>(
        &self,
        table: &str,
        columns: [&str; N],
        mut visit: impl FnMut([Value<'_>; N]) -> Result<()>,
    ) -> Result<()> {
        self.with_table(table, columns, |name, list| {
            let query = select_all(name, list);
            self.run(&query, columns, |row| visit(array::from_fn(|i| row[i])))
        })
    }

    /// Visits every row of a table that grows with the run. This is faster than
    /// [`scan`](Self::scan), and also makes sure that no row was lost.
    pub(super) fn scan_numbers<const N: usize>(
        &self,
        table: &str,
        columns: [&str; N],
        mut visit: impl FnMut([Number<'_>; N]) -> Result<()>,
    ) -> Result<()> {
        self.with_table(table, columns, |name, list| {
            let mut count = 0;
            let mut visit_cells = |count: &mut u64, cells: [Cell; N]| {
                *count += 1;
                let row = array::from_fn(|i| Number {
                    column: columns[i],
                    cell: cells[i],
                });
                self.conclude_row(*count, visit(row))
            };
            let stored = columns.map(|column| (column != ABSENT).then_some(column));
            let is_done = pages::scan(self.file, self.connection, name, stored, |cells| {
                visit_cells(&mut count, cells)
            })?;
            if !is_done {
                let query = format!("{} LIMIT -1 OFFSET {count}", select_all(name, list));
                let mut statement = self.connection.prepare(&query).map_err(from_sqlite)?;
                let mut rows = statement.query([]).map_err(from_sqlite)?;
                while let Some(row) = rows.next().map_err(from_sqlite)? {
                    visit_cells(&mut count, array::from_fn(|i| cell(value_at(row, i))))?;
                }
            }
            lost_rows::refuse(self.file, self.connection, name, count)
        })
    }

    /// Reads the rows with the given ids, which are few.
    pub(super) fn look_up<T, const N: usize>(
        &self,
        table: &str,
        columns: [&str; N],
        ids: impl IntoIterator<Item = Option<u64>>,
        read: impl Fn([Value<'_>; N]) -> Result<T>,
    ) -> Result<HashMap<u64, T>> {
        let ids: BTreeSet<_> = ids.into_iter().flatten().collect();
        let ids: Vec<_> = ids.iter().map(u64::to_string).collect();
        let mut found = HashMap::default();
        self.with_table(table, columns, |name, list| {
            self.require_columns(name, &["id"])?;
            let list: String = list.iter().map(|column| format!("{column}, ")).collect();
            let (name, ids) = (quoted(name), ids.join(","));
            let query = format!("SELECT {list}id FROM {name} WHERE id IN ({ids})");
            self.run(&query, columns.into_iter().chain(["id"]), |row| {
                if let Some(id) = row[N].if_integer() {
                    found.entry(id).or_insert(read(array::from_fn(|i| row[i]))?);
                }
                Ok(())
            })
        })?;
        Ok(found)
    }

    /// Checks that the table has the columns, and gives `read` its whole name and theirs quoted.
    fn with_table<const N: usize>(
        &self,
        table: &str,
        columns: [&str; N],
        read: impl FnOnce(&str, &[String; N]) -> Result<()>,
    ) -> Result<()> {
        let name = self.whole_name(table);
        let sql = |column| {
            if column == ABSENT {
                ABSENT.to_owned()
            } else {
                quoted(column)
            }
        };
        self.require_columns(&name, &columns)
            .and_then(|()| read(&name, &columns.map(sql)))
            .map_err(|error| error.context(format_args!("table {name}")))
    }

    fn whole_name(&self, table: &str) -> String {
        format!("rocpd_{table}{}", self.suffix)
    }

    fn run<'a>(
        &self,
        query: &str,
        columns: impl IntoIterator<Item = &'a str> + Clone,
        mut visit: impl FnMut(&[Value<'_>]) -> Result<()>,
    ) -> Result<()> {
        let mut statement = self.connection.prepare(query).map_err(from_sqlite)?;
        let mut rows = statement.query([]).map_err(from_sqlite)?;
        let mut count = 0;
        while let Some(row) = rows.next().map_err(from_sqlite)? {
            count += 1;
            let value = |(index, column)| Value {
                column,
                stored: value_at(row, index),
            };
            let values: Vec<_> = columns.clone().into_iter().enumerate().map(value).collect();
            self.conclude_row(count, visit(&values))?;
        }
        Ok(())
    }

    #[inline]
    fn conclude_row(&self, count: u64, outcome: Result<()>) -> Result<()> {
        outcome.map_err(|error| error.context(format_args!("row {count}")))?;
        if count.is_multiple_of(ROWS_PER_REPORT) {
            self.progress.advance(ROWS_PER_REPORT * TYPICAL_ROW_BYTES)?;
            if count > self.file.size() / MIN_ROW_BYTES {
                return Err(Error::malformed("it has more rows than the file can hold"));
            }
        }
        Ok(())
    }

    /// SQLite would take a quoted name that is no column for a string, and compute a generated one.
    fn require_columns(&self, name: &str, columns: &[&str]) -> Result<()> {
        if !self.schema.has(name) {
            return Err(Error::malformed("it is missing"));
        }
        let stored = self.stored_columns(name)?;
        let is_stored = |column: &str| stored.iter().any(|name| name.eq_ignore_ascii_case(column));
        match columns
            .iter()
            .find(|&&column| column != ABSENT && !is_stored(column))
        {
            Some(column) => Err(Error::malformed(format_args!("it has no column {column}"))),
            None => Ok(()),
        }
    }

    fn stored_columns(&self, name: &str) -> Result<Vec<String>> {
        let mut stored = Vec::new();
        let query = format!("PRAGMA table_info({})", quoted(name));
        self.run(&query, ["cid", "name"], |row| {
            if let [_, name] = row {
                stored.extend(name.text());
            }
            Ok(())
        })?;
        Ok(stored)
    }
}

fn select_all(table: &str, columns: &[String]) -> String {
    let (columns, table) = (columns.join(", "), quoted(table));
    format!("SELECT {columns} FROM {table} NOT INDEXED")
}

fn value_at<'a>(row: &'a Row<'_>, index: usize) -> ValueRef<'a> {
    row.get_ref(index).unwrap_or(ValueRef::Null)
}
