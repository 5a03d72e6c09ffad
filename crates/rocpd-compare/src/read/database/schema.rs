//! Which tables a database has, and which processes they belong to.

use core_tensor::{Error, Result};
use foldhash::HashSet;
use rusqlite::Connection;

use super::error::from_sqlite;
use super::value::text;
use crate::read::foreign::Foreign;

/// The stored tables. Views and virtual tables are code, which an input must not get to run.
pub(super) struct Schema {
    names: Vec<String>,
    lower_case_names: HashSet<String>,
    bytes: u64,
}

impl Schema {
    pub(super) fn read(connection: &Connection) -> Result<Self> {
        Self::query(connection).map_err(from_sqlite)
    }

    fn query(connection: &Connection) -> rusqlite::Result<Self> {
        let tables =
            "SELECT name FROM sqlite_master WHERE type = 'table' AND sql LIKE 'CREATE TABLE%'";
        let mut statement = connection.prepare(tables)?;
        let name = |row: &rusqlite::Row<'_>| Ok(text(row.get_ref(0)?).unwrap_or_default());
        let names: Vec<_> = statement.query_map([], name)?.collect::<Result<_, _>>()?;
        let length = "SELECT total(length(sql)) FROM sqlite_master";
        let bytes: f64 = connection.query_row(length, [], |row| row.get(0))?;
        Ok(Self {
            lower_case_names: names.iter().map(|name| name.to_ascii_lowercase()).collect(),
            names,
            bytes: bytes as u64,
        })
    }

    pub(super) fn has(&self, table: &str) -> bool {
        self.lower_case_names.contains(&table.to_ascii_lowercase())
    }

    /// The length of the SQL that a connection has to parse.
    pub(super) fn bytes(&self) -> u64 {
        self.bytes
    }

    /// What ends the names of each process's tables. There is at least one.
    pub(super) fn process_suffixes(&self) -> Result<Vec<&str>> {
        let suffixes: Vec<_> = self.suffixes_of("rocpd_metadata").collect();
        let what = if self.has("rocpd_op") {
            "a database of rocmProfileData (.rpd)"
        } else if !suffixes.is_empty() {
            return Ok(suffixes);
        } else if self.has("KERN") {
            "a results.db of the first rocprof"
        } else {
            "an SQLite database without a rocpd_metadata table"
        };
        Err(
            Error::unsupported(format_args!("this is {what}, not rocprofv3's rocpd format"))
                .attach(Foreign::OtherProgram),
        )
    }

    fn suffixes_of(&self, table: &str) -> impl Iterator<Item = &str> {
        self.names
            .iter()
            .filter_map(move |name| name.strip_prefix(table))
    }
}

pub(super) fn root_page(connection: &Connection, table: &str) -> Option<u32> {
    let query = "SELECT rootpage FROM sqlite_master WHERE name = ?1 COLLATE NOCASE";
    connection.query_row(query, [table], |row| row.get(0)).ok()
}

pub(super) fn quoted(identifier: &str) -> String {
    format!("\"{}\"", identifier.replace('"', "\"\""))
}
