//! Printing that neither panics nor hides a verdict when the reader goes away.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use core_tensor::support::{is_standard_output, standard_output_is_taken};
use core_tensor::{Error, Result};
use serde::Serialize;

use crate::progress::clear_progress_bar;

/// What errors have in place of a file's name.
const STDOUT_NAME: &str = "standard output";

/// Buffered standard output for results that stream. Flush it at the end, or its last error is
/// lost.
pub fn stdout() -> impl Write + Send {
    BufWriter::with_capacity(64 << 10, NamedStdout)
}

/// Prints a result and a newline. If an output file went to standard output, the result goes to
/// standard error instead.
///
/// # Errors
/// Standard output cannot be written. A closed pipe is no error, so that the status still tells
/// whether the data passed.
pub fn print(text: impl Display) -> Result<()> {
    print_with(|out| write!(out, "{text}"))
}

/// Prints a result as indented JSON, where [`print()`] would print it.
///
/// # Errors
/// Standard output cannot be written, and is no closed pipe.
pub fn print_json(document: &impl Serialize) -> Result<()> {
    print_with(|out| Ok(serde_json::to_writer_pretty(out, document)?))
}

/// Prints a line for people on standard error.
pub fn note(text: impl Display) {
    clear_progress_bar();
    // There is nowhere left to report a failure to.
    _ = writeln!(io::stderr(), "{text}");
}

/// Prints each warning on standard error.
pub fn warn(warnings: impl IntoIterator<Item = impl Display>) {
    for warning in warnings {
        note(format_args!("warning: {warning}"));
    }
}

/// Lets a command go on to its verdict if it wrote to a standard output that nobody reads.
///
/// # Errors
/// Any other error of `written`.
pub fn unless_stdout_closed(written: Result<(), impl Into<Error>>) -> Result<()> {
    match written.map_err(Into::into) {
        Err(error) if is_closed_stdout(&error) => Ok(()),
        written => written,
    }
}

/// Whether the reader of standard output has had enough, as `head` does. Any other broken pipe
/// means that an output is lost.
pub(crate) fn is_closed_stdout(error: &Error) -> bool {
    let is_stdout = |path| path == Path::new(STDOUT_NAME) || is_standard_output(path);
    error.io_kind() == Some(io::ErrorKind::BrokenPipe) && error.path().is_some_and(is_stdout)
}

fn print_with(write: impl FnOnce(&mut BufWriter<Box<dyn Write>>) -> io::Result<()>) -> Result<()> {
    clear_progress_bar();
    let stream: Box<dyn Write> = if standard_output_is_taken() {
        Box::new(io::stderr())
    } else {
        Box::new(NamedStdout)
    };
    let mut out = BufWriter::with_capacity(64 << 10, stream);
    let written = write(&mut out)
        .and_then(|()| writeln!(out))
        .and_then(|()| out.flush());
    match written {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => Ok(written?),
    }
}

/// Standard output, with errors that say where they come from.
struct NamedStdout;

impl Write for NamedStdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        io::stdout().write(bytes).map_err(named)
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush().map_err(named)
    }
}

fn named(error: io::Error) -> io::Error {
    Error::from(error).with_path(STDOUT_NAME).into()
}
