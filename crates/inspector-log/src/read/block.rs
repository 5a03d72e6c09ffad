//! What some consecutive lines say, each taken by itself.

use std::sync::Arc;

use super::line::{self, Content, Line};
use super::pieces::{MAX_LINE_LEN, split_line};
use super::scanner::Scanner;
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

/// The kinds of line that a `dump_stats` line announces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Coll,
    P2p,
    Proxy,
}

/// What can be told of a line's place in a batch, even if the line is invalid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Unknown,
    /// A `dump_stats` line.
    Opener,
    Member {
        kind: Kind,
        has_header: bool,
    },
}

/// A valid `dump_stats` line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct DumpStats {
    pub(super) timestamp_us: u64,
    /// How many lines of each [`Kind`] follow.
    pub(super) announced: [u64; 3],
    /// The totals of dropped collective and p2p records.
    pub(super) dropped: [u64; 2],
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

/// The plugin's records are no shorter, unless they inherit their header.
const TYPICAL_LINE_LEN: usize = 400;

impl Block {
    /// Reads whole lines. Only the last line of a file may lack its line break.
    pub(super) fn parse(mut text: &[u8], require_trace: bool) -> Self {
        let mut block = Self::default();
        block.rows.reserve(text.len() / TYPICAL_LINE_LEN);
        let mut scanner = Scanner::new(require_trace);
        while !text.is_empty() {
            text = match scanner.scan_line(text, &mut block) {
                Some(rest) => rest,
                None => block.check_line(text, require_trace),
            };
            block.line_count += 1;
        }
        block
    }

    /// One line that is too long to be read.
    pub(super) fn overlong_line() -> Self {
        let mut block = Self::default();
        block.push_overlong();
        block.line_count = 1;
        block
    }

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

    /// Takes the first line of `text` through the full checks, and returns the other lines.
    #[inline(never)]
    fn check_line<'a>(&mut self, text: &'a [u8], require_trace: bool) -> &'a [u8] {
        let (bytes, rest) = split_line(text);
        if bytes.len() > MAX_LINE_LEN {
            self.push_overlong();
        } else if let Some(line) = line::check(bytes, require_trace) {
            if rest.is_none() && line.content.is_err() && !line::is_json(bytes) {
                self.push_note(Note::Cut);
            } else {
                self.push_line(line);
            }
        }
        rest.unwrap_or_default()
    }

    fn push_line(&mut self, line: Line) {
        match line.content {
            Ok(Content::Record(origin, operation, measurement)) => {
                let origin = origin.map_or(Row::INHERITED, |origin| self.origins.intern(origin));
                let operation = self.operations.intern(operation);
                self.push_row(origin, operation, measurement);
            }
            Ok(Content::Stats(origin, stats)) => {
                let origin = self.origins.intern(origin);
                self.push_stats(origin, stats);
            }
            Ok(Content::Proxy { has_header }) => self.push_note(Note::Proxy { has_header }),
            Err(message) => self.push_invalid(line.role, &message),
        }
    }

    fn push_overlong(&mut self) {
        let message = format!(
            "Line is longer than the limit of {} MiB",
            MAX_LINE_LEN >> 20
        );
        self.push_invalid(Role::Unknown, &message);
    }

    fn push_invalid(&mut self, role: Role, message: &str) {
        let message = self.messages.intern(message);
        self.push_note(Note::Invalid { role, message });
    }

    fn push_note(&mut self, note: Note) {
        self.notes.push((self.line_count, note));
    }
}
