//! Lines of bounded length, whichever way they end.

use std::io::{self, BufRead};

use crate::{Error, Result};

/// Appends the next line to `buffer` with its ending, which is LF, CRLF or a lone CR.
///
/// Returns the buffer's length without that ending, or `None` at the end of the input.
///
/// ```
/// use core_tensor::io::read_line;
///
/// let (mut text, mut line) = (&b"one\r\ntwo"[..], Vec::new());
/// assert_eq!(read_line(&mut text, &mut line, 80)?, Some(3));
/// assert_eq!(line, b"one\r\n");
/// # Ok::<(), core_tensor::Error>(())
/// ```
///
/// # Errors
/// Reading fails, or that length would exceed `max_len`. So a line without end cannot use up the
/// memory.
pub fn read_line(
    reader: &mut dyn BufRead,
    buffer: &mut Vec<u8>,
    max_len: usize,
) -> Result<Option<usize>> {
    if peek(reader)?.is_none() {
        return Ok(None);
    }
    while !matches!(peek(reader)?, None | Some(b'\n' | b'\r')) {
        let block = reader.fill_buf()?;
        let len = memchr::memchr2(b'\n', b'\r', block).unwrap_or(block.len());
        if buffer.len() + len > max_len {
            return Err(Error::limit_exceeded(format_args!(
                "the line is longer than the limit of {max_len} bytes"
            )));
        }
        buffer.extend_from_slice(&block[..len]);
        reader.consume(len);
    }
    let len = buffer.len();
    for ending in [b'\r', b'\n'] {
        if peek(reader)? == Some(ending) {
            buffer.push(ending);
            reader.consume(1);
        }
    }
    Ok(Some(len))
}

fn peek(reader: &mut dyn BufRead) -> io::Result<Option<u8>> {
    loop {
        match reader.fill_buf() {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            block => return Ok(block?.first().copied()),
        }
    }
}
