//! The kernel trace CSV, as rocprofv3, `rocpd convert` or a spreadsheet writes it.

mod fields;
mod header;
mod lines;
mod row;
mod split;

use std::io::BufRead;

use core_tensor::{Position, Result};
use foldhash::HashMap;

use self::header::Header;
use self::lines::Lines;
use self::row::{Row, Symbols};
use super::collector::Collector;
use crate::Process;
use crate::model::Launch;

pub(super) fn read(source: &mut dyn BufRead) -> Result<Vec<Process>> {
    let mut lines = Lines::new(source);
    let header = Header::find(&mut lines)?;
    let mut processes = Processes::default();
    let mut fields = Vec::new();
    while lines.advance()? {
        let line = lines.number();
        let mut read_row = || {
            if fields::split_row(&mut lines, &header, &mut fields)? {
                processes.add(&Row::new(&header, lines.text(), &fields), line)?;
            }
            Result::Ok(())
        };
        read_row()
            .map_err(|error: core_tensor::Error| error.with_position(Position::Line(line)))?;
    }
    Ok(processes.finish())
}

/// The rows of each guid, in order of first appearance.
#[derive(Default)]
struct Processes {
    indices: HashMap<Vec<u8>, usize>,
    collectors: Vec<(String, Collector<Launch>)>,
    symbols: Symbols,
}

impl Processes {
    fn add(&mut self, row: &Row<'_>, line: u64) -> Result<()> {
        let launch = row.launch(&mut self.symbols)?;
        let collector = self.collector(row.guid());
        collector.push(row.label(line)?, row.span(), row.correlation()?, launch)
    }

    fn collector(&mut self, guid: &[u8]) -> &mut Collector<Launch> {
        let index = self.indices.get(guid).copied().unwrap_or_else(|| {
            self.indices.insert(guid.to_owned(), self.collectors.len());
            let guid = row::text(guid, true);
            self.collectors.push((guid, Collector::default()));
            self.collectors.len() - 1
        });
        &mut self.collectors[index].1
    }

    fn finish(self) -> Vec<Process> {
        let process = |(guid, collector): (String, Collector<Launch>)| Process {
            guid: Some(guid).filter(|guid| !guid.is_empty()),
            dispatches: collector.finish(|launch| launch),
            ..Process::default()
        };
        self.collectors.into_iter().map(process).collect()
    }
}
