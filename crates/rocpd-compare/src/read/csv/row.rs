//! From a row's fields to a dispatch's values.

use std::sync::Arc;

use core_tensor::io::csv_safe;
use core_tensor::{Error, Result};
use foldhash::HashMap;

use super::column::{Column, Table};
use super::header::Header;
use super::split::{Field, bare, inside_quotes};
use crate::model::{Cell, Label, Launch, Span, Symbol};
use crate::read::collector::dimensions;

/// The last symbol of each name as the file spells it, so that a long name is decoded once.
pub(super) type Symbols = HashMap<Vec<u8>, Arc<Symbol>>;

pub(super) struct Row<'a> {
    header: &'a Header,
    line: &'a [u8],
    fields: &'a [Field],
}

impl<'a> Row<'a> {
    pub(super) fn new(header: &'a Header, line: &'a [u8], fields: &'a [Field]) -> Self {
        Self {
            header,
            line,
            fields,
        }
    }

    /// A field without quotes and padding. It is empty if the file has no such column.
    pub(super) fn bare(&self, column: Column) -> &[u8] {
        bare(self.field(column))
    }

    /// Whether the row is the header again, as in files that were joined.
    pub(super) fn repeats_header(&self) -> bool {
        let mut required = self.header.table.required().iter();
        required.all(|&column| {
            self.bare(column)
                .eq_ignore_ascii_case(column.heading().as_bytes())
        })
    }

    pub(super) fn label(&self, line: u64) -> Result<Label> {
        Ok(self
            .integer(Column::Id)?
            .map_or(Label::Line(line), Label::Id))
    }

    pub(super) fn span(&self) -> Span {
        let span = Span::new(self.cell(Column::Start), self.cell(Column::End));
        match self.header.index(Column::Duration) {
            Some(_) => span.with_stated_duration(self.cell(Column::Duration)),
            None => span,
        }
    }

    pub(super) fn correlation(&self) -> Result<Option<u64>> {
        self.integer(Column::Correlation)
    }

    pub(super) fn launch(&self, symbols: &mut Symbols) -> Result<Launch> {
        let size = |[x, y, z]: [Column; 3]| -> Result<_> {
            let size = [self.integer(x)?, self.integer(y)?, self.integer(z)?];
            Ok(dimensions(size))
        };
        let workgroup = size([Column::WorkgroupX, Column::WorkgroupY, Column::WorkgroupZ])?;
        let grid = size([Column::GridX, Column::GridY, Column::GridZ])?;
        let flat = |column| self.if_integer(column).map(|product| [product, 1, 1]);
        let scratch = self.integer(Column::Scratch)?;
        let mut launch = Launch {
            kernel_id: self.integer(Column::KernelId)?,
            symbol: Some(self.symbol(symbols)?),
            queue: self.integer(Column::Queue)?,
            stream: self.integer(Column::Stream)?,
            thread: self.integer(Column::Thread)?,
            scratch: scratch.or(self.integer(Column::PrivateSegment)?),
            workgroup: workgroup.or_else(|| flat(Column::FlatWorkgroup)),
            grid: grid.or_else(|| flat(Column::FlatGrid)),
            has_flat_sizes: grid.is_none() && self.header.has(Column::FlatGrid),
            ..Launch::default()
        };
        // Under these headings rocprofv3 itself writes other quantities than `rocpd convert`.
        let agent = self.bare(Column::Agent);
        if self.header.is_export() {
            launch.logical_agent = agent
                .strip_prefix(b"Agent ")
                .and_then(|n| cell(n).if_integer());
            launch.lds = self.integer(Column::LdsBlock)?;
        } else {
            launch.lds = self.integer(Column::GroupSegment)?;
            launch.lds_block = self
                .if_integer(Column::LdsBlock)
                .and_then(|n| n.try_into().ok());
        }
        if launch.logical_agent.is_none() {
            // `Agent 2`, `GPU 0` or a bare number, by release and option.
            let number = agent
                .rsplit(|&byte| byte == b' ')
                .next()
                .and_then(|n| cell(n).if_integer());
            let number = number.or_else(|| self.if_integer(Column::GpuId));
            launch.agent_number = number.and_then(|n| n.try_into().ok());
        }
        Ok(launch)
    }

    fn symbol(&self, symbols: &mut Symbols) -> Result<Arc<Symbol>> {
        let mut symbol = Symbol {
            name: None,
            vgpr_count: self.integer(Column::Vgpr)?,
            accum_vgpr_count: self.integer(Column::AccumVgpr)?,
            sgpr_count: self.integer(Column::Sgpr)?,
        };
        let registers = |s: &Symbol| (s.vgpr_count, s.accum_vgpr_count, s.sgpr_count);
        let raw_name = self.field(Column::Name);
        if let Some(known) = symbols.get(raw_name)
            && registers(known) == registers(&symbol)
        {
            return Ok(Arc::clone(known));
        }
        symbol.name = Some(self.name());
        let symbol = Arc::new(symbol);
        symbols.insert(raw_name.to_owned(), Arc::clone(&symbol));
        Ok(symbol)
    }

    pub(super) fn name(&self) -> String {
        let field = self.field(self.header.table.name_column());
        let Some(inside) = inside_quotes(field) else {
            return text(field.trim_ascii(), false);
        };
        // In rocprofv3's own file, where numbers are bare, `""` is two quotes: `operator""_k`.
        let is_verbatim = self.header.table == Table::Dispatches
            && self.header.is_profilers_own()
            && inside_quotes(self.field(Column::Start)).is_none();
        text(inside, !is_verbatim)
    }

    pub(super) fn integer(&self, column: Column) -> Result<Option<u64>> {
        self.whole_number(column).optional(column.heading())
    }

    /// The value of a column that nothing depends on. Nonsense is absent.
    pub(super) fn if_integer(&self, column: Column) -> Option<u64> {
        self.whole_number(column).if_integer()
    }

    pub(super) fn float(&self, column: Column) -> Result<Option<f64>> {
        let mut text = String::from_utf8_lossy(self.bare(column));
        if text.is_empty() {
            return Ok(None);
        }
        // A spreadsheet that separates fields otherwise may use the comma as its decimal point.
        if self.header.delimiter != b',' {
            text = text.replace(',', ".").into();
        }
        let heading = column.heading();
        let value = text
            .parse()
            .map_err(|_| Error::malformed(format_args!("{heading} is not a number")));
        value.map(Some)
    }

    fn whole_number(&self, column: Column) -> Cell {
        // pandas saves a column that has a gap as floats. Unlike timestamps, these lose nothing.
        let text = self.bare(column);
        let digits = text
            .strip_suffix(b".0")
            .filter(|digits| (1..16).contains(&digits.len()));
        cell(digits.unwrap_or(text))
    }

    fn cell(&self, column: Column) -> Cell {
        cell(self.bare(column))
    }

    /// Empty if the file has no such column.
    fn field(&self, column: Column) -> &[u8] {
        let index = self.header.index(column);
        index.map_or(&[], |index| &self.line[self.fields[index].clone()])
    }
}

/// Undoes what a writer did to protect text: doubled quotes, and `'` before a would-be formula.
pub(super) fn text(bytes: &[u8], may_be_doubled: bool) -> String {
    let mut text = String::from_utf8_lossy(bytes).into_owned();
    if may_be_doubled && !text.replace("\"\"", "").contains('"') {
        text = text.replace("\"\"", "\"");
    }
    match text.strip_prefix('\'') {
        Some(rest) if csv_safe(rest) == text => rest.to_owned(),
        _ => text,
    }
}

fn cell(text: &[u8]) -> Cell {
    if text.is_empty() {
        return Cell::Missing;
    }
    // Nineteen digits cannot overflow.
    if text.len() < 20 && text.iter().all(u8::is_ascii_digit) {
        let digits = text.iter().map(|digit| u64::from(digit - b'0'));
        return Cell::Integer(digits.fold(0, |value, digit| value * 10 + digit));
    }
    let digits = str::from_utf8(text)
        .ok()
        .filter(|text| !text.starts_with('+'));
    let value = digits.and_then(|digits| digits.parse().ok());
    match value {
        Some(value) => Cell::Integer(value),
        None if is_scientific(text) => Cell::Rounded,
        None => Cell::Other,
    }
}

/// `9.87654E+14`, also with a decimal comma.
fn is_scientific(text: &[u8]) -> bool {
    let text = String::from_utf8_lossy(text).replace(',', ".");
    text.contains(['e', 'E']) && text.parse::<f64>().is_ok()
}
