//! The values of a row. Each knows its column, for messages.

use core_tensor::Result;
use rusqlite::types::ValueRef;

use crate::model::Cell;

/// A value that was read as a number.
#[derive(Clone, Copy)]
pub(super) struct Number<'a> {
    pub(super) column: &'a str,
    pub(super) cell: Cell,
}

/// A value that can be read as a number or as text.
#[derive(Clone, Copy)]
pub(super) struct Value<'a> {
    pub(super) column: &'a str,
    pub(super) stored: ValueRef<'a>,
}

impl Number<'_> {
    #[inline]
    pub(super) fn integer(self) -> Result<Option<u64>> {
        self.cell.optional(self.column)
    }

    /// Another table's id. Anything but an integer leads nowhere.
    #[inline]
    pub(super) fn reference(self) -> Option<u64> {
        self.cell.if_integer()
    }

    pub(super) fn float(self) -> Option<f64> {
        match self.cell {
            Cell::Integer(value) => Some(value as f64),
            Cell::Real(value) => Some(value),
            _ => None,
        }
    }
}

impl Value<'_> {
    pub(super) fn integer(self) -> Result<Option<u64>> {
        cell(self.stored).optional(self.column)
    }

    /// The value of a column that nothing depends on. Nonsense is absent.
    pub(super) fn if_integer(self) -> Option<u64> {
        cell(self.stored).if_integer()
    }

    pub(super) fn text(self) -> Option<String> {
        text(self.stored)
    }
}

#[inline]
pub(super) fn cell(value: ValueRef<'_>) -> Cell {
    match value {
        ValueRef::Null => Cell::Missing,
        ValueRef::Integer(value) => value
            .try_into()
            .map_or(Cell::Real(value as f64), Cell::Integer),
        // The profiler's unsigned values that SQLite's signed integers cannot hold.
        ValueRef::Real(value) if (i64::MAX as f64..=u64::MAX as f64).contains(&value) => {
            Cell::Integer(value as u64)
        }
        ValueRef::Real(value) => Cell::Real(value),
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
