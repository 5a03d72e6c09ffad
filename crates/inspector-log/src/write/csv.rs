//! CSV, formatted on all threads.

use std::fmt::Write as _;
use std::io::{self, Write};

use core_tensor::Result;
use core_tensor::io::csv_safe;
use core_tensor::support::try_map;
use csv::{ByteRecord, IntoInnerError};

use super::table::{Rows, TableWriter};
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
        for text in try_map(parts, |&rows| format(rows))? {
            self.out.write_all(&text)?;
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> Result<()> {
        self.write(&[])
    }
}

fn format(rows: &dyn Rows) -> io::Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    let (mut record, mut decimal) = (ByteRecord::new(), String::new());
    let mut outcome = Ok(());
    rows.for_each(&mut |cells| {
        record.clear();
        for &cell in cells {
            push_cell(&mut record, cell, &mut decimal);
        }
        if outcome.is_ok() {
            outcome = writer.write_byte_record(&record);
        }
    });
    outcome?;
    writer.into_inner().map_err(IntoInnerError::into_error)
}

/// `decimal` is kept from cell to cell for its allocation.
fn push_cell(record: &mut ByteRecord, cell: Cell, decimal: &mut String) {
    match cell {
        Cell::Null => record.push_field(b""),
        Cell::Text(value) => record.push_field(csv_safe(value).as_bytes()),
        Cell::Integer(value) => record.push_field(itoa::Buffer::new().format(value).as_bytes()),
        Cell::Float(value) => {
            decimal.clear();
            // Writing to a string cannot fail.
            _ = write!(decimal, "{value:.6}");
            record.push_field(decimal.as_bytes());
        }
    }
}
