//! Records one at a time.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::iter::FusedIterator;
use std::path::{Path, PathBuf};
use std::vec;

use core_tensor::io::TextReader;
use core_tensor::support::InFile;
use core_tensor::{Error, Result};

use super::context::Context;
use super::pieces::{Piece, Stream};
use super::{Block, Fault};
use crate::{Losses, Record};

/// An iterator over the records of one log, in constant memory and on the caller's thread.
///
/// An invalid line gives an error with a [`position`](crate::Error::position), and reading goes on
/// after it. Any other error is the last item. A truncated end is not an error: see
/// [`losses`](Self::losses).
///
/// ```
/// use inspector_log::Reader;
///
/// let mut bytes = 0;
/// for record in Reader::open("tests/fixtures/v1/v4.3.log")? {
///     bytes += record?.size();
/// }
/// assert_eq!(bytes, 7_000_000);
/// # Ok::<(), inspector_log::Error>(())
/// ```
pub struct Reader<R> {
    /// `None` once the end has been handled.
    pieces: Option<Stream<TextReader<R>>>,
    path: Option<PathBuf>,
    require_trace: bool,
    context: Context,
    ready: vec::IntoIter<(u64, Result<Record>)>,
}

impl Reader<File> {
    /// Opens a log file, which may be compressed.
    ///
    /// ```
    /// let reader = inspector_log::Reader::open("tests/fixtures/v1/v4.0.log.gz")?;
    /// let records = reader.collect::<Result<Vec<_>, _>>()?;
    /// assert_eq!((records[2].op(), records[2].peer()), ("Send", Some(3)));
    /// # Ok::<(), inspector_log::Error>(())
    /// ```
    ///
    /// # Errors
    /// Fails if the file cannot be opened, or if its compression or encoding is not supported.
    pub fn open(path: impl AsRef<Path>) -> crate::Result<Self> {
        let text = TextReader::open(&path)?;
        Ok(Self::new(text, Some(path.as_ref().to_owned())))
    }
}

impl<R: Read> Reader<R> {
    /// Reads a log from any source, which may be compressed and need not be buffered.
    ///
    /// ```
    /// use inspector_log::{Position, Reader};
    ///
    /// let log = std::fs::read_to_string("tests/fixtures/v1/v4.0.log")?;
    /// let text = format!("not JSON\n{log}");
    /// let mut reader = Reader::from_reader(text.as_bytes())?;
    /// let error = reader.next().expect("an item").unwrap_err();
    /// assert_eq!(error.position(), Some(Position::Line(1)));
    ///
    /// // Reading goes on after an invalid line.
    /// assert_eq!(reader.filter(Result::is_ok).count(), 3);
    /// # Ok::<(), inspector_log::Error>(())
    /// ```
    ///
    /// # Errors
    /// Fails if the first bytes cannot be read, or if their compression or encoding is not
    /// supported.
    pub fn from_reader(reader: R) -> crate::Result<Self> {
        Ok(Self::new(TextReader::new(reader)?, None))
    }

    fn new(text: TextReader<R>, path: Option<PathBuf>) -> Self {
        Self {
            pieces: Some(Stream::new(text)),
            path,
            require_trace: false,
            context: Context::default(),
            ready: vec::IntoIter::default(),
        }
    }

    setters! {
        /// Sets whether a record is invalid without the event traces of verbose mode. The default
        /// is `false`.
        require_trace: bool,
    }

    /// Returns the counts of invalid lines, truncated files and dropped records. They are complete
    /// once the iterator has ended.
    pub fn losses(&self) -> Losses {
        self.context.losses.total()
    }

    /// The items of the next piece, each with its line.
    fn read_piece(&mut self) -> Option<Vec<(u64, Result<Record>)>> {
        let Some(piece) = self.pieces.as_mut()?.next() else {
            self.pieces = None;
            self.context.finish();
            return None;
        };
        match piece.and_then(|piece: Piece| piece.parse(self.require_trace)) {
            Ok(block) => Some(items_of(block, &mut self.context)),
            Err(error) => {
                self.pieces = None;
                Some(vec![(self.context.lines, Err(self.context.locate(error)))])
            }
        }
    }
}

fn items_of(mut block: Block, context: &mut Context) -> Vec<(u64, Result<Record>)> {
    let first_line = context.line_number(0);
    context.apply(&mut block);
    let invalid = context
        .faults
        .drain(..)
        .filter(|fault| !fault.is_truncation);
    let mut items: Vec<_> = invalid
        .map(|fault| (fault.line, Err(fault.into())))
        .collect();
    context.losses.skipped_lines += items.len() as u64;
    for row in &block.rows {
        items.push((first_line + u64::from(row.line), Ok(block.record(row))));
    }
    items.sort_by_key(|&(line, _)| line);
    items
}

impl<R: Read> Iterator for Reader<R> {
    type Item = crate::Result<Record>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some((_, item)) = self.ready.next() {
                let item = match &self.path {
                    Some(path) => item.in_file(path),
                    None => item,
                };
                return Some(item.map_err(Into::into));
            }
            self.ready = self.read_piece()?.into_iter();
        }
    }
}

impl<R: Read> FusedIterator for Reader<R> {}

impl<R> fmt::Debug for Reader<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader")
            .field("path", &self.path)
            .field("lines", &self.context.lines)
            .finish_non_exhaustive()
    }
}

impl Record {
    /// Checks one line of a log by itself, and returns its record.
    ///
    /// A blank line and a valid `dump_stats` or `proxy_trace` line give `None`. From format v4.3
    /// on, a line may take its header from an earlier one. Such a line is invalid by itself, so use
    /// a [`Reader`] for those logs.
    ///
    /// ```
    /// use inspector_log::Record;
    ///
    /// let log = std::fs::read_to_string("tests/fixtures/v1/v4.0.log")?;
    /// let line = log.lines().next().expect("a line");
    /// assert_eq!(Record::parse(line)?.expect("a record").op(), "AllReduce");
    ///
    /// let error = Record::parse(r#"{"header": {}}"#).unwrap_err();
    /// assert_eq!(error.message(), "Missing top-level section: 'metadata'");
    /// # Ok::<(), inspector_log::Error>(())
    /// ```
    ///
    /// # Errors
    /// An invalid line fails with [`Malformed`](crate::ErrorKind::Malformed) and the message that
    /// [`validate`](crate::validate) would give. Text of several lines fails with
    /// [`InvalidArgument`](crate::ErrorKind::InvalidArgument).
    pub fn parse(line: impl AsRef<[u8]>) -> crate::Result<Option<Self>> {
        Ok(parse_line(line.as_ref(), false)?)
    }

    /// Checks one line like [`parse`](Self::parse), and also requires the event traces that the
    /// plugin writes in verbose mode.
    ///
    /// ```
    /// use inspector_log::Record;
    ///
    /// let log = std::fs::read_to_string("tests/fixtures/v1/v4.0-verbose.log")?;
    /// let record = Record::parse_verbose(log.lines().next().expect("a line"))?;
    /// assert!(record.expect("a record").kernel_start_us().is_some());
    /// # Ok::<(), inspector_log::Error>(())
    /// ```
    ///
    /// # Errors
    /// Fails if the line is invalid or lacks a trace, or if the text holds several lines.
    pub fn parse_verbose(line: impl AsRef<[u8]>) -> crate::Result<Option<Self>> {
        Ok(parse_line(line.as_ref(), true)?)
    }
}

fn parse_line(line: &[u8], require_trace: bool) -> Result<Option<Record>> {
    let mut block = Block::parse(&[line.trim_ascii_end(), b"\n"].concat(), require_trace);
    if block.line_count > 1 {
        return Err(Error::invalid_argument("the text holds more than one line"));
    }
    let mut context = Context::default();
    context.apply(&mut block);
    match context.faults.pop() {
        Some(Fault { message, .. }) => Err(Error::malformed(message)),
        None => Ok(block.rows.first().map(|row| block.record(row))),
    }
}
