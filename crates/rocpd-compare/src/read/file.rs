//! Tells one file's format from its content, and hands it to that format's reader.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use core_tensor::io::{TextReader, Tracker};
use core_tensor::{Error, ErrorKind, Result};

use super::database::{self, DatabaseFile};
use super::foreign::Foreign;
use super::options::ReadOptions;
use super::progress::FileProgress;
use super::{csv, file_names, json};
use crate::{Format, Process};

/// How much of a text is searched for its first character that is not white space.
const HEAD_BYTES: usize = 64 << 10;

/// The reading of one file.
pub(super) struct Reading<'a> {
    options: &'a ReadOptions,
    progress: FileProgress<'a>,
}

pub(super) struct Content {
    pub(super) format: Format,
    pub(super) processes: Vec<Process>,
}

impl<'a> Reading<'a> {
    pub(super) fn new(options: &'a ReadOptions, tracker: &'a Tracker, size: Option<u64>) -> Self {
        Self {
            options,
            progress: FileProgress::new(tracker, size),
        }
    }

    pub(super) fn file(&self, path: &Path) -> Result<Content> {
        let content = self.open(path).map_err(|error| {
            // A decompressor takes any error of its source for damage, cancellation included.
            match self.progress.advance(0) {
                Err(cancelled) if cancelled.kind() == ErrorKind::Cancelled => cancelled,
                _ => error.with_path(path),
            }
        })?;
        self.progress.finish()?;
        Ok(content)
    }

    fn open(&self, path: &Path) -> Result<Content> {
        let mut file = File::open(path)?;
        let head = read_head(&mut file, database::MAGIC.len())?;
        if head == database::MAGIC && file.metadata()?.is_file() {
            let processes = self.database(&DatabaseFile::at(path)?)?;
            return Ok(self.content(Format::Database, processes, Some(path)));
        }
        self.stream(&mut head.as_slice().chain(file), Some(path))
    }

    pub(super) fn stream(&self, source: &mut dyn Read, path: Option<&Path>) -> Result<Content> {
        let mut text = TextReader::new(self.progress.watch(source))?;
        let head = read_head(&mut text, HEAD_BYTES)?;
        let mut text = head.as_slice().chain(text);
        let (format, processes) = match format_of(&head)? {
            Format::Json => (Format::Json, json::read(&mut text, self.options)?),
            Format::Database => {
                let file = DatabaseFile::from_stream(&mut text, path, &self.progress)?;
                (Format::Database, self.database(&file)?)
            }
            _ => csv::read(
                &mut BufReader::with_capacity(HEAD_BYTES, text),
                self.options,
            )?,
        };
        if format == Format::StatsCsv && path.is_some_and(file_names::is_other_statistics) {
            return Err(Error::unsupported(
                "by its name, this table has the statistics of API calls or copies; give the \
                 kernel_stats.csv or the kernel trace",
            ));
        }
        Ok(self.content(format, processes, path))
    }

    fn database(&self, file: &DatabaseFile) -> Result<Vec<Process>> {
        database::read(file, self.options, &self.progress)
    }

    fn content(&self, format: Format, mut processes: Vec<Process>, path: Option<&Path>) -> Content {
        for process in &mut processes {
            process.path = path.map(Path::to_owned);
            process.format = Some(format);
            process.is_timings_only = self.options.timings_only;
        }
        Content { format, processes }
    }
}

fn read_head(source: &mut dyn Read, length: usize) -> Result<Vec<u8>> {
    let mut head = Vec::with_capacity(length);
    source.take(length as u64).read_to_end(&mut head)?;
    Ok(head)
}

fn format_of(head: &[u8]) -> Result<Format> {
    if head.starts_with(database::MAGIC) {
        return Ok(Format::Database);
    }
    match head.trim_ascii_start() {
        [] if head.len() < HEAD_BYTES => {
            Err(Error::malformed("the file is empty").attach(Foreign::Empty))
        }
        [] | [b'{', ..] => Ok(Format::Json),
        _ => Ok(Format::Csv),
    }
}
