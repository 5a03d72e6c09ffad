//! The JSON documents that the crates store. [`Limit`](super::Limit) reads their text.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::InFile;
use crate::io::AtomicFile;
use crate::{Error, Position, Result};

/// Parses a document. `what` says in the error what it should have been, as in "manifest".
///
/// # Errors
/// The text is no JSON, or not of the form of `T`.
pub fn parse_json<'a, T: Deserialize<'a>>(text: &'a [u8], what: &str) -> Result<T> {
    serde_json::from_slice(text).map_err(|error| {
        Error::malformed(format_args!("not a valid {what}: {error}"))
            .with_position(Position::Line(error.line() as u64))
    })
}

/// The `version` of a document, if it has one. The rest may be of any form, as in a later version.
///
/// # Errors
/// The text is no JSON object, or its version is no count.
pub fn json_version(text: &[u8], what: &str) -> Result<Option<u64>> {
    #[derive(Deserialize)]
    struct Versioned {
        version: Option<u64>,
    }

    parse_json(text, what).map(|Versioned { version }| version)
}

/// Refuses a stored format whose version is none of 1 to `newest`.
///
/// # Errors
/// [`Unsupported`](crate::ErrorKind::Unsupported), with a message that gives both versions.
pub fn check_version<V>(found: V, newest: u8, what: &str) -> Result<()>
where
    V: Display + PartialEq + From<u8>,
{
    if (1..=newest).any(|known| found == V::from(known)) {
        return Ok(());
    }
    let known = match newest {
        1 => "version 1".to_owned(),
        _ => format!("versions 1 to {newest}"),
    };
    Err(Error::unsupported(format_args!(
        "the {what} has format version {found}, and this release reads {known}"
    )))
}

/// Writes a document with indentation and a last newline. The caller commits the file.
///
/// # Errors
/// The file cannot be written, or the document has no JSON form.
pub fn write_json(path: &Path, document: &(impl Serialize + ?Sized)) -> Result<AtomicFile> {
    let mut file = AtomicFile::create(path)?;
    serde_json::to_writer_pretty(&mut file, document)
        .map_err(io::Error::from)
        .in_file(path)?;
    writeln!(file)?;
    Ok(file)
}
