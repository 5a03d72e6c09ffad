//! Marks the errors that mean "no profile" and not "a damaged profile". A folder's search passes
//! over such files.

/// Why a file is no profile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Foreign {
    Empty,
    /// It is JSON or SQLite, written by another program.
    OtherProgram,
    /// Its format is unknown.
    Unknown,
}
