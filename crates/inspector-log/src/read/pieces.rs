//! Cuts a file into pieces of whole lines, which can be read in any order.

mod span;
mod stream;

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use core_tensor::Result;
use core_tensor::io::TextReader;

use self::span::Span;
pub(super) use self::stream::Stream;
use super::Block;
use super::line_breaks::MAX_LINE_LEN;

pub(super) enum Piece {
    /// A part of a plain file, which the thread that parses it also reads.
    Span(Span),
    Text(Vec<u8>),
    /// A line of a stream that is too long to be kept.
    Overlong,
}

impl Piece {
    /// The number of bytes, for progress.
    pub(super) fn len(&self) -> u64 {
        match self {
            Self::Span(span) => span.len(),
            Self::Text(text) => text.len() as u64,
            Self::Overlong => MAX_LINE_LEN as u64,
        }
    }

    pub(super) fn parse(self, require_trace: bool) -> Result<Block> {
        match self {
            Self::Span(span) => span.parse(require_trace),
            Self::Text(text) => Ok(Block::parse(&text, require_trace)),
            Self::Overlong => Ok(Block::overlong_line()),
        }
    }
}

/// A file's pieces in order. Nothing follows an error.
pub(super) type Pieces = Box<dyn Iterator<Item = Result<Piece>> + Send>;

pub(super) fn of_file(path: &Path) -> Result<Pieces> {
    let file = Arc::new(File::open(path)?);
    let metadata = file.metadata()?;
    let text = TextReader::new(Arc::clone(&file))?;
    Ok(match text.verbatim_offset() {
        Some(start) if metadata.is_file() => {
            let spans = Span::cover(file, start..metadata.len());
            Box::new(spans.map(|span| Ok(Piece::Span(span))))
        }
        _ => Box::new(Stream::new(text)),
    })
}

pub(super) fn of_reader(reader: Box<dyn Read + Send>) -> Result<Pieces> {
    Ok(Box::new(Stream::new(TextReader::new(reader)?)))
}
