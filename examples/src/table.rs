//! Aligned tables for people.
//!
//! The table crates keep 2 to 4 KB for each row, and a summary can have 200,000.

use std::fmt::{self, Display};

use core_tensor::escape_controls;
use unicode_width::UnicodeWidthStr;

const GAP: usize = 2;

/// A column's heading, and the side that its cells keep to.
#[derive(Debug)]
pub struct Column {
    heading: String,
    keeps_right: bool,
}

/// A column of text.
pub fn left(heading: impl Into<String>) -> Column {
    Column {
        heading: heading.into(),
        keeps_right: false,
    }
}

/// A column of numbers.
pub fn right(heading: impl Into<String>) -> Column {
    Column {
        heading: heading.into(),
        keeps_right: true,
    }
}

/// A table without borders, whose cells cannot hold control characters.
#[derive(Debug)]
pub struct Table {
    keeps_right: Vec<bool>,
    widths: Vec<usize>,
    /// The headings and then the rows. A tab, which no cell holds, follows each cell.
    lines: Vec<String>,
}

impl Table {
    /// A table with these columns and no rows.
    pub fn new(columns: impl IntoIterator<Item = Column>) -> Self {
        let columns: Vec<Column> = columns.into_iter().collect();
        let mut table = Self {
            keeps_right: columns.iter().map(|column| column.keeps_right).collect(),
            widths: vec![0; columns.len()],
            lines: Vec::new(),
        };
        table.row(columns.iter().map(|column| &column.heading));
        table
    }

    /// Adds a row, with a cell for each column.
    pub fn row(&mut self, cells: impl IntoIterator<Item = impl Display>) -> &mut Self {
        let mut line = String::new();
        for (cell, width) in cells.into_iter().zip(&mut self.widths) {
            let cell = cell.to_string();
            let cell = escape_controls(&cell);
            *width = cell.width().max(*width);
            line.extend([&cell, "\t"]);
        }
        self.lines.push(line);
        self
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.lines.len() == 1
    }

    fn aligned(&self, line: &str) -> String {
        let mut aligned = String::new();
        for (column, cell) in line.split_terminator('\t').enumerate() {
            let spare = self.widths[column] - cell.width();
            let before = if self.keeps_right[column] { spare } else { 0 };
            aligned.extend([&" ".repeat(before), cell, &" ".repeat(spare - before + GAP)]);
        }
        aligned
    }
}

impl Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (number, line) in self.lines.iter().enumerate() {
            let separator = if number == 0 { "" } else { "\n" };
            write!(f, "{separator}{}", self.aligned(line).trim_end())?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_line_up_by_their_width_on_a_terminal() {
        let mut table = Table::new([left("host"), right("calls"), left("note")]);
        table
            .row(["节点一", "7", "a\tb"])
            .row(["n", "1,000,000", ""]);
        let expected = "host        calls  note\n节点一          7  a\\tb\nn       1,000,000";
        assert_eq!(table.to_string(), expected);
    }
}
