//! From a row's fields to a dispatch's values.

use std::sync::Arc;

use core_tensor::Result;
use core_tensor::io::csv_safe;
use foldhash::HashMap;

use super::header::{Column, Header};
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

    pub(super) fn guid(&self) -> &[u8] {
        bare(self.field(Column::Guid))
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
        // Under these headings rocprofv3 itself writes other quantities than `rocpd convert`.
        let (logical_agent, lds) = if self.header.is_export() {
            (self.agent_number(), self.integer(Column::LdsBlock)?)
        } else {
            (None, self.integer(Column::GroupSegment)?)
        };
        let scratch = self.integer(Column::Scratch)?;
        Ok(Launch {
            kernel_id: self.integer(Column::KernelId)?,
            symbol: Some(self.symbol(symbols)?),
            logical_agent,
            queue: self.integer(Column::Queue)?,
            stream: self.integer(Column::Stream)?,
            thread: self.integer(Column::Thread)?,
            scratch: scratch.or(self.integer(Column::PrivateSegment)?),
            lds,
            workgroup: size([Column::WorkgroupX, Column::WorkgroupY, Column::WorkgroupZ])?,
            grid: size([Column::GridX, Column::GridY, Column::GridZ])?,
            ..Launch::default()
        })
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

    fn name(&self) -> String {
        let field = self.field(Column::Name);
        let Some(inside) = inside_quotes(field) else {
            return text(field.trim_ascii(), false);
        };
        // In rocprofv3's own file, where numbers are bare, `""` is two quotes: `operator""_k`.
        let is_verbatim =
            self.header.is_profilers_own() && inside_quotes(self.field(Column::Start)).is_none();
        text(inside, !is_verbatim)
    }

    fn agent_number(&self) -> Option<u64> {
        match cell(bare(self.field(Column::Agent)).strip_prefix(b"Agent ")?) {
            Cell::Integer(number) => Some(number),
            _ => None,
        }
    }

    fn integer(&self, column: Column) -> Result<Option<u64>> {
        // pandas saves a column that has a gap as floats. Unlike timestamps, these lose nothing.
        let text = bare(self.field(column));
        let digits = text
            .strip_suffix(b".0")
            .filter(|digits| (1..16).contains(&digits.len()));
        cell(digits.unwrap_or(text)).optional(column.heading())
    }

    fn cell(&self, column: Column) -> Cell {
        cell(bare(self.field(column)))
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
    let value = text.iter().try_fold(0_u64, |value, &byte| {
        let digit = char::from(byte).to_digit(10)?;
        value.checked_mul(10)?.checked_add(digit.into())
    });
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
