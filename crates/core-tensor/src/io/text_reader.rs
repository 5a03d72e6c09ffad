//! Text as people save it, read as UTF-8.

use std::fmt;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use super::decompress::{Decompressed, Peeked, head, peek};
use super::refuse_look_alike;
use crate::{Error, Result};

const BUFFER_LEN: usize = 64 << 10;

/// A buffered reader of text that may be [compressed](super::decompress), start with a byte order
/// mark, or be UTF-16 with one.
///
/// UTF-16 becomes UTF-8 and the mark is dropped. Other bytes pass as they are, so the caller
/// decides what invalid UTF-8 means.
///
/// ```
/// use core_tensor::io::TextReader;
///
/// let utf16 = b"\xff\xfeh\0i\0";
/// assert_eq!(std::io::read_to_string(TextReader::new(&utf16[..])?)?, "hi");
/// # Ok::<(), core_tensor::Error>(())
/// ```
pub struct TextReader<R> {
    reader: BufReader<DecodeReaderBytes<Peeked<Decompressed<R>>, Vec<u8>>>,
    verbatim_offset: Option<u64>,
}

impl TextReader<File> {
    /// Opens a text file, and tells its compression and encoding from its first bytes.
    ///
    /// ```
    /// use core_tensor::io::TextReader;
    ///
    /// let reader = TextReader::open("tests/fixtures/files/sharded/model.safetensors.index.json")?;
    /// assert!(std::io::read_to_string(reader)?.contains("weight_map"));
    /// # Ok::<(), core_tensor::Error>(())
    /// ```
    ///
    /// # Errors
    /// The file cannot be opened, or [`new`](Self::new) refuses its first bytes. The error names
    /// the file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let open = || {
            let file = File::open(path)?;
            let can_seek = file.metadata()?.is_file();
            let mut reader = Self::new(file)?;
            reader.verbatim_offset = reader.verbatim_offset.filter(|_| can_seek);
            Ok(reader)
        };
        open().map_err(|error: Error| error.with_path(path))
    }
}

impl<R: Read> TextReader<R> {
    /// Wraps any reader, and tells the text's compression and encoding from its first bytes.
    ///
    /// # Errors
    /// The first bytes cannot be read, or are those of UTF-32, an unsupported compression, a Git
    /// LFS pointer or macOS metadata.
    pub fn new(reader: R) -> Result<Self> {
        let bytes = Decompressed::new(reader)?;
        let is_plain = matches!(bytes, Decompressed::Plain(_));
        let text = peek(bytes)?;
        refuse_look_alike(head(&text))?;

        let utf8_offset = match head(&text) {
            [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => {
                return Err(Error::unsupported("the text is UTF-32; save it as UTF-8"));
            }
            [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => None,
            [0xef, 0xbb, 0xbf, ..] => Some(3),
            _ => Some(0),
        };
        let decoded = DecodeReaderBytesBuilder::new()
            .utf8_passthru(true)
            .strip_bom(true)
            .build(text);
        Ok(Self {
            reader: BufReader::with_capacity(BUFFER_LEN, decoded),
            verbatim_offset: utf8_offset.filter(|_| is_plain),
        })
    }

    /// Returns the offset at which plain UTF-8 text starts in its source: 3 after a byte order
    /// mark, and otherwise 0. From there, several threads can read the file
    /// [directly](super::read_exact_at).
    ///
    /// It is `None` if the text is compressed or UTF-16, or if the opened path is a pipe.
    pub fn verbatim_offset(&self) -> Option<u64> {
        self.verbatim_offset
    }
}

impl<R: Read> Read for TextReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.reader.read(buffer)
    }
}

impl<R: Read> BufRead for TextReader<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.reader.fill_buf()
    }

    fn consume(&mut self, amount: usize) {
        self.reader.consume(amount);
    }
}

impl<R> fmt::Debug for TextReader<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TextReader")
            .field("verbatim_offset", &self.verbatim_offset)
            .finish_non_exhaustive()
    }
}
