//! The values of one row.

use std::ops::Deref;

use core_tensor::Result;
use rusqlite::types::ValueRef;

use crate::model::Cell;

/// A row read as numbers. Its columns are numbered as they were asked for.
pub(super) struct Numbers<'a> {
    pub(super) cells: &'a [Cell],
    pub(super) columns: &'a [&'a str],
}

/// A row that can also be read as text.
pub(super) struct Row<'a> {
    pub(super) numbers: Numbers<'a>,
    pub(super) values: &'a [ValueRef<'a>],
}

impl Numbers<'_> {
    #[inline]
    pub(super) fn cell(&self, column: usize) -> Cell {
        self.cells[column]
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
}

impl Row<'_> {
    pub(super) fn text(&self, column: usize) -> Option<String> {
        text(self.values[column])
    }
}

impl<'a> Deref for Row<'a> {
    type Target = Numbers<'a>;

    fn deref(&self) -> &Numbers<'a> {
        &self.numbers
    }
}

#[inline]
pub(super) fn cell(value: ValueRef<'_>) -> Cell {
    match value {
        ValueRef::Null => Cell::Missing,
        ValueRef::Integer(value) => value.try_into().map_or(Cell::Other, Cell::Integer),
        // The profiler's unsigned values that SQLite's signed integers cannot hold.
        ValueRef::Real(value) if (i64::MAX as f64..=u64::MAX as f64).contains(&value) => {
            Cell::Integer(value as u64)
        }
        _ => Cell::Other,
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
