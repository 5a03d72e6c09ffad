//! What a line's meaning owes to the lines before it: its number, and from format v4.3 on its
//! batch.

use std::io;
use std::mem;
use std::sync::Arc;

use core_tensor::{Error, ErrorKind, Position};

use super::block::{Block, Note, Row};
use super::line::MISSING_HEADER;
use super::role::{DumpStats, Kind, Role};
use crate::model::{LossCounter, Origin};

/// An export repeats this text for each short line of a batch, so it needs a bound.
const MAX_INHERITED_LEN: usize = 4 << 10;

/// An invalid line, or a sign that the file was cut short.
#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub(crate) line: u64,
    pub(crate) message: Arc<str>,
    pub(crate) is_truncation: bool,
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        Self::malformed(fault.message).with_position(Position::Line(fault.line))
    }
}

/// The lines that a `dump_stats` line announced, and that inherit its header.
#[derive(Debug)]
struct Batch {
    line: u64,
    origin: Arc<Origin>,
    stats: DumpStats,
    remaining: [u64; 3],
}

/// Takes the blocks of one file in order.
#[derive(Debug, Default)]
pub(super) struct Context {
    /// The number of lines before the next block.
    pub(super) lines: u64,
    pub(super) losses: LossCounter,
    /// The faults that the caller has not taken yet. That of a short batch is found late, so it
    /// can follow faults of later lines.
    pub(super) faults: Vec<Fault>,
    batch: Option<Batch>,
}

impl Context {
    /// Gives every row of `block` its origin, or else removes it.
    pub(super) fn apply(&mut self, block: &mut Block) {
        let is_plain = self.batch.is_none()
            && block.notes.is_empty()
            && block.rows.iter().all(|row| row.origin != Row::INHERITED);
        if !is_plain {
            self.apply_line_by_line(block);
        }
        self.lines += u64::from(block.line_count);
    }

    /// Marks the end of the file.
    pub(super) fn finish(&mut self) {
        if let Some((line, shortfall)) = self.close_batch() {
            self.report_truncation(line, format!("File is truncated: {shortfall}"));
        }
    }

    /// The number, within the file, of a line of the next block.
    pub(super) fn line_number(&self, line_in_block: u32) -> u64 {
        self.lines + u64::from(line_in_block) + 1
    }

    fn apply_line_by_line(&mut self, block: &mut Block) {
        let mut notes = mem::take(&mut block.notes).into_iter().peekable();
        let mut rows = mem::take(&mut block.rows);
        // The number of the batch's origin in this block, once it is needed.
        let mut inherited = None;
        rows.retain_mut(|row| {
            while let Some((line, note)) = notes.next_if(|(line, _)| *line < row.line) {
                self.take_note(self.line_number(line), note, block);
                inherited = None;
            }
            let outcome = self.take_row(row, block, &mut inherited);
            let line = self.line_number(row.line);
            outcome
                .map_err(|message| self.report(line, message))
                .is_ok()
        });
        for (line, note) in notes {
            self.take_note(self.line_number(line), note, block);
        }
        block.rows = rows;
    }

    fn take_row(
        &mut self,
        row: &mut Row,
        block: &mut Block,
        inherited: &mut Option<usize>,
    ) -> Result<(), String> {
        let peer = row.measurement.peer;
        let batch = self.use_up(peer.map_or(Kind::Coll, |_| Kind::P2p));
        if row.origin == Row::INHERITED {
            let batch = batch.ok_or(MISSING_HEADER)?;
            batch.origin.check_peer(peer)?;
            let origin = || block.origins.intern(Arc::clone(&batch.origin));
            row.origin = *inherited.get_or_insert_with(origin);
            row.measurement.timestamp_us = batch.stats.timestamp_us;
        }
        Ok(())
    }

    fn take_note(&mut self, line: u64, note: Note, block: &Block) {
        match note {
            Note::Stats { origin, stats } => {
                self.take_role(Role::Opener);
                self.open_batch(line, &block.origins[origin], *stats);
            }
            Note::Proxy { has_header } => {
                let kind = Kind::Proxy;
                if !self.take_role(Role::Member { kind, has_header }) {
                    self.report(line, MISSING_HEADER);
                }
            }
            Note::Invalid { role, message } => {
                if self.take_role(role) {
                    self.report(line, Arc::clone(&block.messages[message]));
                } else {
                    self.report(line, MISSING_HEADER);
                }
            }
            Note::Cut => {
                let message = "Invalid JSON: the file is truncated in the middle of this line";
                self.report_truncation(line, message.to_owned());
            }
        }
    }

    /// Returns false if the line needs a header and has none to inherit.
    fn take_role(&mut self, role: Role) -> bool {
        match role {
            Role::Unknown => true,
            Role::Member { kind, has_header } => self.use_up(kind).is_some() || has_header,
            Role::Opener => {
                if let Some((line, shortfall)) = self.close_batch() {
                    self.report(line, format!("Batch is short: {shortfall}"));
                }
                true
            }
        }
    }

    /// Counts a line towards the batch, if that still expects one of its kind.
    fn use_up(&mut self, kind: Kind) -> Option<&Batch> {
        let batch = self.batch.as_mut()?;
        let remaining = &mut batch.remaining[kind as usize];
        *remaining = remaining.checked_sub(1)?;
        Some(batch)
    }

    fn open_batch(&mut self, line: u64, origin: &Arc<Origin>, stats: DumpStats) {
        self.losses.note_dropped(origin, stats.dropped);
        if !origin.writes_batches() {
            return;
        }
        if origin.text_len() > MAX_INHERITED_LEN {
            let message = "header and metadata hold over 4 KiB of text, too much to be inherited";
            return self.report(line, message);
        }
        self.batch = Some(Batch {
            line,
            origin: Arc::clone(origin),
            stats,
            remaining: stats.announced,
        });
    }

    /// If the batch is short, returns its first line and what it lacks.
    fn close_batch(&mut self) -> Option<(u64, String)> {
        let batch = self.batch.take()?;
        let kind = batch.remaining.iter().position(|&count| count > 0)?;
        let key = ["coll_records", "p2p_records", "proxy_records"][kind];
        let announced = batch.stats.announced[kind];
        let found = announced - batch.remaining[kind];
        let shortfall = format!("dump_stats.{key} is {announced}, but {found} followed");
        Some((batch.line, shortfall))
    }

    fn report(&mut self, line: u64, message: impl Into<Arc<str>>) {
        self.faults.push(Fault {
            line,
            message: message.into(),
            is_truncation: false,
        });
    }

    fn report_truncation(&mut self, line: u64, message: String) {
        self.losses.truncated_files = 1;
        self.faults.push(Fault {
            line,
            message: message.into(),
            is_truncation: true,
        });
    }

    /// Takes the early end of a compressed stream for a truncation, and returns any other error.
    pub(super) fn forgive_cut(&mut self, error: Error) -> Result<(), Error> {
        if error.kind() != ErrorKind::Malformed
            || error.io_kind() != Some(io::ErrorKind::UnexpectedEof)
        {
            return Err(error);
        }
        self.report_truncation(
            self.lines + 1,
            format!("File is truncated: {}", error.message()),
        );
        Ok(())
    }

    /// Says how far reading had come. The error gets no position, as that marks an invalid line.
    pub(super) fn locate(&self, error: Error) -> Error {
        match self.lines {
            0 => error,
            lines => error.context(format_args!("after line {lines}")),
        }
    }
}
