//! Printing that neither panics nor hides a verdict when the reader goes away.

use std::fmt::Display;
use std::io::{self, BufWriter, Stdout, Write};

use core_tensor::{Error, Result};
use serde::Serialize;

use crate::progress::clear_progress_bar;

/// Buffered standard output for results that stream. Flush it at the end, or its last error is
/// lost.
pub fn stdout() -> BufWriter<Stdout> {
    BufWriter::with_capacity(64 << 10, io::stdout())
}

/// Prints a result and a newline.
///
/// # Errors
/// Standard output cannot be written. A closed pipe is no error, so that the status still tells
/// whether the data passed.
pub fn print(text: impl Display) -> Result<()> {
    print_with(|out| write!(out, "{text}"))
}

/// Prints a result as indented JSON.
///
/// # Errors
/// As for [`print()`].
pub fn print_json(document: &impl Serialize) -> Result<()> {
    print_with(|out| Ok(serde_json::to_writer_pretty(out, document)?))
}

/// Prints a line for people on standard error.
pub fn note(text: impl Display) {
    clear_progress_bar();
    // There is nowhere left to report a failure to.
    _ = writeln!(io::stderr(), "{text}");
}

fn print_with(write: impl FnOnce(&mut BufWriter<Stdout>) -> io::Result<()>) -> Result<()> {
    clear_progress_bar();
    let mut out = stdout();
    let written = write(&mut out)
        .and_then(|()| writeln!(out))
        .and_then(|()| out.flush());
    match written {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::from(error).context("standard output"))
        }
        _ => Ok(()),
    }
}
