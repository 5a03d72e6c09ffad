//! Turns text into a block, by the scanner where it can and by the full checks otherwise.

use super::block::{Block, Note, Row};
use super::line::{self, Content, Line};
use super::line_breaks::{MAX_LINE_LEN, split_line};
use super::role::Role;
use super::scanner::Scanner;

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
}
