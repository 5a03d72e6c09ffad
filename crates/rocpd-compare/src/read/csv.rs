//! rocprofv3's CSV files, as it, `rocpd convert` or a spreadsheet writes them.

mod column;
mod dispatches;
mod fields;
mod header;
mod kernel_stats;
mod lines;
mod row;
mod split;

use std::collections::BTreeMap;
use std::io::BufRead;

use core_tensor::{Error, Position, Result};

use self::column::{Column, Table};
use self::dispatches::Processes;
use self::header::Header;
use self::lines::Lines;
use self::row::Row;
use super::options::ReadOptions;
use crate::memory::try_push;
use crate::{CopyDirection, Format, MemoryCopy, Process};

/// Reads a kernel trace, a counter collection or a `kernel_stats.csv`.
pub(super) fn read(
    source: &mut dyn BufRead,
    options: &ReadOptions,
) -> Result<(Format, Vec<Process>)> {
    let lines = &mut Lines::new(source);
    let header = &Header::find(lines, &[Table::Dispatches, Table::KernelStats])?;
    if header.table == Table::KernelStats {
        let mut process = Process::default();
        each_row(lines, header, |row, _| {
            try_push(&mut process.kernel_stats, kernel_stats::read(row)?)
        })?;
        kernel_stats::drop_row_of_totals(&mut process.kernel_stats);
        return Ok((Format::StatsCsv, vec![process]));
    }
    let mut processes = Processes::default();
    if header.has(Column::CounterName) {
        each_row(lines, header, |row, line| {
            processes.add_counter_row(row, line, options.counters)
        })?;
        return Ok((Format::CounterCsv, processes.finish()));
    }
    each_row(lines, header, |row, line| {
        processes.add_trace_row(row, line)
    })?;
    Ok((Format::Csv, processes.finish()))
}

/// Reads an `agent_info.csv`, for each agent's name by its logical index.
pub(super) fn agent_names(source: &mut dyn BufRead) -> Result<BTreeMap<u64, String>> {
    let lines = &mut Lines::new(source);
    let header = &Header::find(lines, &[Table::Agents])?;
    let mut names = BTreeMap::new();
    each_row(lines, header, |row, _| {
        names.extend(
            row.integer(Column::LogicalNode)?
                .map(|index| (index, row.name())),
        );
        Ok(())
    })?;
    Ok(names)
}

/// Reads a `memory_copy_trace.csv`, which has no sizes.
pub(super) fn copies(source: &mut dyn BufRead) -> Result<Vec<MemoryCopy>> {
    let lines = &mut Lines::new(source);
    let header = &Header::find(lines, &[Table::Copies])?;
    let mut copies = Vec::new();
    each_row(lines, header, |row, _| {
        let direction = String::from_utf8_lossy(row.bare(Column::Direction));
        let copy = MemoryCopy {
            span: row.span(),
            direction: Some(CopyDirection::from_name(&direction)),
            size: None,
        };
        try_push(&mut copies, copy)
    })?;
    Ok(copies)
}

/// When the first dispatch of a kernel trace starts. No more of it is read.
pub(super) fn first_start(source: &mut dyn BufRead) -> Result<Option<u64>> {
    let lines = &mut Lines::new(source);
    let header = &Header::find(lines, &[Table::Dispatches])?;
    let mut fields = Vec::new();
    while lines.advance()? {
        if fields::split_row(lines, header, &mut fields)? {
            return Ok(Row::new(header, lines.text(), &fields).span().start());
        }
    }
    Ok(None)
}

/// Visits each row that is not empty, with the number of its line.
fn each_row(
    lines: &mut Lines<'_>,
    header: &Header,
    mut visit: impl FnMut(&Row<'_>, u64) -> Result<()>,
) -> Result<()> {
    let mut fields = Vec::new();
    while lines.advance()? {
        let line = lines.number();
        let mut read_row = || {
            if !fields::split_row(lines, header, &mut fields)? {
                return Ok(());
            }
            let row = Row::new(header, lines.text(), &fields);
            if row.repeats_header() {
                return Err(Error::malformed(
                    "this is a second header; if files were joined, give them one by one instead",
                ));
            }
            visit(&row, line)
        };
        read_row().map_err(|error| error.with_position(Position::Line(line)))?;
    }
    Ok(())
}
