//! Finds the header, its delimiter and its columns.

use core_tensor::{Error, Position, Result};

use super::column::{Column, HEADINGS, Table};
use super::lines::Lines;
use super::split::{bare, inside_quotes, split};
use crate::read::foreign::Foreign;

/// A spreadsheet may put a title and empty rows above the header, but not more than this.
const MAX_PREAMBLE_BYTES: usize = 1 << 20;

const DELIMITERS: [u8; 4] = *b",;\t|";

pub(super) struct Header {
    pub(super) table: Table,
    pub(super) delimiter: u8,
    /// How many fields each row has.
    pub(super) width: usize,
    indices: [Option<usize>; HEADINGS.len()],
    repeated: Option<&'static str>,
    is_all_quoted: bool,
}

impl Header {
    /// Reads up to the first line that has the columns of one of `tables`.
    pub(super) fn find(lines: &mut Lines<'_>, tables: &[Table]) -> Result<Self> {
        let mut delimiters = DELIMITERS.to_vec();
        let mut nearest = Self::empty(tables[0]);
        let mut preamble_bytes = 0;
        while lines.advance()? {
            if preamble_bytes >= MAX_PREAMBLE_BYTES {
                let limit = MAX_PREAMBLE_BYTES >> 20;
                return Err(nearest.incomplete().context(format_args!(
                    "no header within the limit of {limit} MiB of text above it"
                )));
            }
            preamble_bytes += lines.text().len() + 1;
            if let [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', delimiter] = bare(lines.text()) {
                delimiters.insert(0, *delimiter);
                delimiters.truncate(DELIMITERS.len() + 1);
            }
            for &delimiter in &delimiters {
                for &table in tables {
                    let header = Self::parse(lines.text(), delimiter, table);
                    if header.missing().is_empty() {
                        let position = Position::Line(lines.number());
                        return header.checked().map_err(|e| e.with_position(position));
                    }
                    if header.likeness() > nearest.likeness() {
                        nearest = header;
                    }
                }
            }
        }
        Err(nearest.incomplete())
    }

    pub(super) fn has(&self, column: Column) -> bool {
        self.index(column).is_some()
    }

    pub(super) fn index(&self, column: Column) -> Option<usize> {
        self.indices[column as usize]
    }

    /// Whether this is the layout of `rocpd convert`.
    pub(super) fn is_export(&self) -> bool {
        self.has(Column::Guid)
    }

    /// Whether the header is as rocprofv3 itself writes it, and not as other programs save it.
    pub(super) fn is_profilers_own(&self) -> bool {
        self.delimiter == b',' && self.is_all_quoted && !self.is_export()
    }

    fn empty(table: Table) -> Self {
        Self {
            table,
            delimiter: b',',
            width: 0,
            indices: [None; HEADINGS.len()],
            repeated: None,
            is_all_quoted: true,
        }
    }

    fn parse(line: &[u8], delimiter: u8, table: Table) -> Self {
        let mut fields = Vec::new();
        if split(line, delimiter, &mut fields).is_err() {
            return Self::empty(table);
        }
        // Rows need not repeat a delimiter that ends the header.
        while fields
            .pop_if(|last| bare(&line[last.clone()]).is_empty())
            .is_some()
        {}

        let mut header = Self {
            delimiter,
            width: fields.len(),
            ..Self::empty(table)
        };
        for (index, field) in fields.into_iter().map(|field| &line[field]).enumerate() {
            header.is_all_quoted &= inside_quotes(field).is_some();
            let is_named = |heading: &&str| heading.as_bytes().eq_ignore_ascii_case(bare(field));
            if let Some(column) = HEADINGS.iter().position(is_named)
                && header.indices[column].replace(index).is_some()
            {
                header.repeated = Some(HEADINGS[column]);
            }
        }
        header
    }

    fn missing(&self) -> Vec<&'static str> {
        let missing = self
            .table
            .required()
            .iter()
            .filter(|&&column| !self.has(column));
        missing.map(|column| column.heading()).collect()
    }

    /// How many of the table's columns are there. A column `Name` is in too many files to count.
    fn likeness(&self) -> usize {
        let is_telling = |&&column: &&Column| column != Column::PlainName && self.has(column);
        self.table.required().iter().filter(is_telling).count()
    }

    fn checked(self) -> Result<Self> {
        if let Some(heading) = self.repeated {
            return Err(Error::malformed(format_args!(
                "the column {heading} is there twice"
            )));
        }
        if self.has(Column::CounterName) && !self.has(Column::Id) {
            return Err(Error::malformed(
                "this counter collection has no column Dispatch_Id, which ties its rows together",
            ));
        }
        Ok(self)
    }

    fn incomplete(&self) -> Error {
        let missing = self.missing();
        if self.has(Column::CounterName) && !self.has(Column::Start) {
            return Error::unsupported(
                "this counter collection has no timestamps, as in the first releases of rocprofv3",
            );
        }
        let what = match self.table {
            Table::Dispatches if self.likeness() == 0 => {
                let message = format!(
                    "this is not a rocpd database, JSON with the key \"rocprofiler-sdk-tool\", or \
                     a CSV with the columns {}",
                    missing.join(", ")
                );
                return Error::malformed(message).attach(Foreign::Unknown);
            }
            Table::Dispatches => "kernel trace",
            Table::KernelStats => "kernel_stats.csv of rocprofv3",
            Table::Agents => "list of agents",
            Table::Copies => "trace of memory copies",
        };
        let missing = missing.join(" or ");
        Error::malformed(format_args!(
            "this CSV is no {what}: it has no column {missing}"
        ))
    }
}
