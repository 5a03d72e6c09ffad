//! What some consecutive lines say, each taken by itself.

use std::sync::Arc;

use super::role::{DumpStats, Role};
use crate::model::{Interner, Measurement, Operation, Origin, Record};

/// A record whose text is kept by its [`Block`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Row {
    /// The line, counted from 0 within the block.
    pub(super) line: u32,
    /// [`Row::INHERITED`] until the file's context has been applied, if the line has no header.
    pub(crate) origin: usize,
    pub(crate) operation: usize,
    pub(crate) measurement: Measurement,
}

impl Row {
    pub(super) const INHERITED: usize = usize::MAX;
}

/// A line that is neither blank nor a record. Origins and messages are numbers in the [`Block`].
#[derive(Debug)]
pub(super) enum Note {
    Stats {
        origin: usize,
        stats: Box<DumpStats>,
    },
    Proxy {
        has_header: bool,
    },
    Invalid {
        role: Role,
        message: usize,
    },
    /// The last line of a file, which has no line break and is not JSON.
    Cut,
}

#[derive(Debug, Default)]
pub(crate) struct Block {
    pub(crate) rows: Vec<Row>,
    pub(crate) origins: Interner<Origin>,
    pub(crate) operations: Interner<Operation>,
    pub(super) notes: Vec<(u32, Note)>,
    pub(super) messages: Interner<str>,
    pub(super) line_count: u32,
}

impl Block {
    pub(crate) fn record(&self, row: &Row) -> Record {
        Record {
            origin: Arc::clone(&self.origins[row.origin]),
            operation: Arc::clone(&self.operations[row.operation]),
            measurement: row.measurement,
        }
    }

    #[inline]
    pub(super) fn push_row(&mut self, origin: usize, operation: usize, measurement: Measurement) {
        self.rows.push(Row {
            line: self.line_count,
            origin,
            operation,
            measurement,
        });
    }

    pub(super) fn push_stats(&mut self, origin: usize, stats: DumpStats) {
        let stats = Box::new(stats);
        self.push_note(Note::Stats { origin, stats });
    }

    pub(super) fn push_invalid(&mut self, role: Role, message: &str) {
        let message = self.messages.intern(message);
        self.push_note(Note::Invalid { role, message });
    }

    pub(super) fn push_note(&mut self, note: Note) {
        self.notes.push((self.line_count, note));
    }
}
