//! CSV as AMD's tools write it: text always in quotes, numbers never.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};

use core_tensor::io::csv_safe;

pub(super) struct CsvWriter<'a> {
    out: BufWriter<&'a mut dyn Write>,
    is_row_open: bool,
}

impl<'a> CsvWriter<'a> {
    pub(super) fn new(out: &'a mut dyn Write, headings: &[&str]) -> io::Result<Self> {
        let mut writer = Self {
            out: BufWriter::with_capacity(64 << 10, out),
            is_row_open: false,
        };
        writer.texts(headings)?;
        writer.end_row()?;
        Ok(writer)
    }

    pub(super) fn texts(&mut self, texts: &[&str]) -> io::Result<()> {
        for text in texts {
            self.start_cell()?;
            // With a quote before and after each piece, those inside the text come out doubled.
            for piece in csv_safe(text).split('"') {
                write!(self.out, "\"{piece}\"")?;
            }
        }
        Ok(())
    }

    pub(super) fn number(&mut self, number: impl Display) -> io::Result<()> {
        self.start_cell()?;
        write!(self.out, "{number}")
    }

    /// An unknown value is empty text.
    pub(super) fn integers(&mut self, values: &[Option<u64>]) -> io::Result<()> {
        values.iter().try_for_each(|value| match value {
            Some(value) => self.number(value),
            None => self.texts(&[""]),
        })
    }

    pub(super) fn size(&mut self, size: Option<[u64; 3]>) -> io::Result<()> {
        self.integers(&size.map_or([None; 3], |size| size.map(Some)))
    }

    pub(super) fn end_row(&mut self) -> io::Result<()> {
        self.is_row_open = false;
        self.out.write_all(b"\n")
    }

    pub(super) fn finish(mut self) -> io::Result<()> {
        self.out.flush()
    }

    fn start_cell(&mut self) -> io::Result<()> {
        if self.is_row_open {
            self.out.write_all(b",")?;
        }
        self.is_row_open = true;
        Ok(())
    }
}

/// The headings of a workgroup's size and a grid's.
pub(super) const SIZE_HEADINGS: [&str; 6] = [
    "Workgroup_Size_X",
    "Workgroup_Size_Y",
    "Workgroup_Size_Z",
    "Grid_Size_X",
    "Grid_Size_Y",
    "Grid_Size_Z",
];
