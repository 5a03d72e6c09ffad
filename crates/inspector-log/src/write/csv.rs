//! CSV, formatted on all threads.

use std::io::Write;

use core_tensor::io::csv_safe;
use rayon::prelude::*;

use super::table::{Rows, TableWriter};
use crate::Result;
use crate::model::{Cell, Column};

pub(super) struct CsvWriter<'a> {
    out: &'a mut (dyn Write + Send),
    /// The columns, until the header has been written.
    header: Option<&'static [Column]>,
}

impl<'a> CsvWriter<'a> {
    pub(super) fn new(out: &'a mut (dyn Write + Send), columns: &'static [Column]) -> Self {
        let header = Some(columns);
        Self { out, header }
    }
}

impl TableWriter for CsvWriter<'_> {
    fn write(&mut self, parts: &[&dyn Rows]) -> Result<()> {
        if let Some(columns) = self.header.take() {
            let names: Vec<_> = columns.iter().map(|column| column.name).collect();
            writeln!(self.out, "{}", names.join(","))?;
        }
        let texts: Vec<_> = parts.par_iter().map(|&rows| format(rows)).collect();
        Ok(texts
            .iter()
            .try_for_each(|text| self.out.write_all(text.as_bytes()))?)
    }

    fn finish(mut self: Box<Self>) -> Result<()> {
        self.write(&[])
    }
}

fn format(rows: &dyn Rows) -> String {
    let mut text = String::new();
    rows.for_each(&mut |cells| {
        for &cell in cells {
            push_cell(&mut text, cell);
            text.push(',');
        }
        text.pop();
        text.push('\n');
    });
    text
}

fn push_cell(text: &mut String, cell: Cell) {
    match cell {
        Cell::Null => {}
        Cell::Integer(value) => text.push_str(itoa::Buffer::new().format(value)),
        Cell::Float(value) => text.push_str(&format!("{value:.6}")),
        Cell::Text(value)
            if value
                .bytes()
                .any(|byte| matches!(byte, b',' | b'"' | b'\n' | b'\r')) =>
        {
            text.extend(["\"", &csv_safe(value).replace('"', "\"\""), "\""]);
        }
        Cell::Text(value) => text.push_str(&csv_safe(value)),
    }
}
