//! The JSON documents that this crate stores: manifests and reports.

use std::io::{self, Read, Write};
use std::path::Path;

use core_tensor::io::{AtomicFile, TextReader};
use core_tensor::{Error, Position, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;

const MAX_BYTES: u64 = 128 << 20;

/// The text of a document, in UTF-8.
pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    let mut text = Vec::new();
    TextReader::open(path)?
        .take(MAX_BYTES + 1)
        .read_to_end(&mut text)?;
    if text.len() as u64 > MAX_BYTES {
        return Err(Error::limit_exceeded(format_args!(
            "the document is larger than the limit of {} MiB",
            MAX_BYTES >> 20
        )));
    }
    Ok(text)
}

/// Parses a document; `what` says in the error what it should have been.
pub(crate) fn parse<T: DeserializeOwned>(text: &[u8], what: &str) -> Result<T> {
    serde_json::from_slice(text).map_err(|error| {
        Error::malformed(format_args!("not a valid {what}: {error}"))
            .with_position(Position::Line(error.line() as u64))
    })
}

/// Refuses a document that a later release wrote.
pub(crate) fn expect_version(found: u64, known: u64, what: &str) -> Result<()> {
    if found == known {
        return Ok(());
    }
    Err(Error::unsupported(format_args!(
        "the {what} has version {found}, and this release reads version {known}"
    )))
}

/// Writes a document, and leaves it to the caller to commit the file.
pub(crate) fn write(path: &Path, document: &impl Serialize) -> Result<AtomicFile> {
    let mut file = AtomicFile::create(path)?;
    serde_json::to_writer_pretty(&mut file, document).map_err(io::Error::from)?;
    writeln!(file)?;
    Ok(file)
}
