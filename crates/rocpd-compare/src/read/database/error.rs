//! SQLite's errors, in a user's words.

use core_tensor::{Error, ErrorKind};
use rusqlite::ErrorCode;

pub(super) fn from_sqlite(error: rusqlite::Error) -> Error {
    let (kind, what) = match error.sqlite_error_code() {
        Some(ErrorCode::SystemIoFailure | ErrorCode::CannotOpen | ErrorCode::DiskFull) => {
            (ErrorKind::Io, "cannot be read")
        }
        _ => (ErrorKind::Malformed, "is damaged or cut short"),
    };
    Error::new(kind, format_args!("the database {what} ({error})"))
}
