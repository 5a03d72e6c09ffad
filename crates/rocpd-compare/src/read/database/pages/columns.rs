//! Where a table's records keep its columns.

use rusqlite::Connection;
use rusqlite::types::ValueRef;

use super::record::Record;
use crate::model::Cell;
use crate::read::database::value::cell;

#[derive(Clone, Copy)]
pub(super) enum Column {
    Absent,
    /// An `INTEGER PRIMARY KEY`, which is not repeated in the record.
    RowId,
    Integer(usize),
    /// SQLite stores a whole number in such a column as an integer, and reads it as a float.
    Real(usize),
}

/// A column as the schema declares it.
struct Declared {
    name: String,
    type_name: String,
    is_key: bool,
    is_generated: bool,
}

impl Column {
    #[inline(always)]
    pub(super) fn read(self, record: &Record, row_id: i64, page: &[u8]) -> Option<Cell> {
        Some(cell(match self {
            Self::Absent => ValueRef::Null,
            Self::RowId => ValueRef::Integer(row_id),
            Self::Integer(position) => record.number(position, page)?,
            Self::Real(position) => match record.number(position, page)? {
                ValueRef::Integer(value) => ValueRef::Real(value as f64),
                other => other,
            },
        }))
    }
}

/// The columns, and room to parse the table's records. `None` if the table is not laid out as the profiler's are.
pub(super) fn locate<const N: usize>(
    connection: &Connection,
    table: &str,
    names: [Option<&str>; N],
) -> Option<([Column; N], Record)> {
    let declared = declared(connection, table).ok()?;
    let is_unusual = declared.iter().any(|column| column.is_generated)
        || has_index_for_key(connection, table).ok()?;
    if is_unusual {
        return None;
    }
    let mut columns = [Column::Absent; N];
    for (column, name) in columns.iter_mut().zip(names) {
        let Some(name) = name else { continue };
        let is_named = |column: &Declared| column.name.eq_ignore_ascii_case(name);
        let position = declared.iter().position(is_named)?;
        *column = match declared[position].type_name.to_ascii_uppercase().as_str() {
            _ if declared[position].is_key => Column::RowId,
            "INTEGER" | "BIGINT" | "INT" => Column::Integer(position),
            "REAL" => Column::Real(position),
            _ => return None,
        };
    }
    Some((columns, Record::new(declared.len())))
}

fn declared(connection: &Connection, table: &str) -> rusqlite::Result<Vec<Declared>> {
    let mut columns = Vec::new();
    connection.pragma(None, "table_xinfo", table, |row| {
        columns.push(Declared {
            name: row.get("name")?,
            type_name: row.get("type")?,
            is_key: row.get("pk")?,
            is_generated: row.get("hidden")?,
        });
        Ok(())
    })?;
    Ok(columns)
}

/// Every primary key has an index of its own, unless it is the row id.
fn has_index_for_key(connection: &Connection, table: &str) -> rusqlite::Result<bool> {
    let mut is_found = false;
    connection.pragma(None, "index_list", table, |row| {
        is_found |= row.get::<_, String>("origin")? == "pk";
        Ok(())
    })?;
    Ok(is_found)
}
