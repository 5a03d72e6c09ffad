//! CSV, formatted on all threads.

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
            push_six_decimals(decimal, value);
            record.push_field(decimal.as_bytes());
        }
    }
}

/// The text of `{value:.6}`. The plugin logs six decimals, so nearly every value is a whole number
/// of millionths, and printing that number is much faster.
fn push_six_decimals(text: &mut String, value: f64) {
    let millionths = (value * 1e6).round();
    if value.is_sign_positive() && value < 1e9 && millionths / 1e6 == value {
        let (whole, fraction) = (millionths as u64 / 1_000_000, millionths as u64 % 1_000_000);
        text.push_str(itoa::Buffer::new().format(whole));
        text.push('.');
        // The leading 1 keeps the zeros.
        text.push_str(&itoa::Buffer::new().format(1_000_000 + fraction)[1..]);
    } else {
        text.push_str(&format!("{value:.6}"));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decimals_are_those_of_the_standard_library() {
        let logged = (0..2000_u64).map(|step| step.pow(5) as f64 / 1e6);
        for value in logged.chain([-0.0, 5e-7, 1.0 / 3.0, 999_999_999.999_999, 1e308]) {
            let mut text = String::new();
            push_six_decimals(&mut text, value);
            assert_eq!(text, format!("{value:.6}"));
        }
    }
}
