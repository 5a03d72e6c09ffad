//! Files in `TMPDIR`, whose errors name that folder and not the input that is copied there.

use std::fs::File;
use std::io::{self, Read, Write};

use crate::{Error, Result};

/// A file without a name, which is gone once it is closed, however the process ends.
///
/// # Errors
/// `TMPDIR` is missing or cannot be written.
pub fn temporary_file() -> Result<File> {
    tempfile::tempfile().map_err(temporary_error)
}

/// Copies a stream to a file in `TMPDIR`, and returns its length.
///
/// # Errors
/// The stream's own, or one that names `TMPDIR`.
pub fn copy_to_temporary(mut stream: impl Read, file: &File) -> Result<u64> {
    let mut writer = io::BufWriter::with_capacity(256 << 10, Temporary(file));
    let len = io::copy(&mut stream, &mut writer)?;
    writer.flush()?;
    Ok(len)
}

/// Blames an error on `TMPDIR`.
pub fn temporary_error(error: io::Error) -> Error {
    Error::from(error)
        .context("cannot keep a temporary file here (TMPDIR chooses the folder)")
        .with_path(std::env::temp_dir())
}

struct Temporary<'a>(&'a File);

impl Write for Temporary<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.0.write(bytes);
        written.map_err(|error| temporary_error(error).into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
