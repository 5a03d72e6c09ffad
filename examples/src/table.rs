//! Aligned tables for people.

use std::fmt::{self, Display};

use comfy_table::{CellAlignment, presets};
use core_tensor::escape_controls;

/// A table without borders, whose cells cannot hold control characters.
#[derive(Debug)]
pub struct Table(comfy_table::Table);

impl Table {
    /// A table with these headings. One that ends in `>` aligns its column to the right.
    pub fn new(headings: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let headings: Vec<_> = headings.into_iter().collect();
        let headings = headings.iter().map(AsRef::as_ref);

        let mut table = comfy_table::Table::new();
        table.load_style(presets::NOTHING);
        table.set_header(headings.clone().map(|text| text.trim_end_matches('>')));
        for (column, heading) in table.column_iter_mut().zip(headings) {
            column.set_padding((0, 2));
            if heading.ends_with('>') {
                column.set_cell_alignment(CellAlignment::Right);
            }
        }
        Self(table)
    }

    /// Adds a row.
    pub fn row(&mut self, cells: impl IntoIterator<Item = impl Display>) -> &mut Self {
        let escaped = |cell: &dyn Display| escape_controls(&cell.to_string()).into_owned();
        self.0.add_row(cells.into_iter().map(|cell| escaped(&cell)));
        self
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.trim_fmt())
    }
}
