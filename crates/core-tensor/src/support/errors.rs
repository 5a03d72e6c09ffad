//! Each crate's own error type, and the naming of files in errors.

use std::path::Path;

use crate::{Error, Result};

/// Defines a crate's public `Error` and `Result`. The argument is the error's doc comment.
///
/// The crates' errors are distinct types, and not aliases of one, so that users can implement
/// `From` for each.
#[doc(hidden)]
#[macro_export]
macro_rules! __error_type {
    ($(#[$doc:meta])*) => {
        /// A result whose error is [`Error`] unless stated otherwise.
        pub type Result<T, E = Error> = ::std::result::Result<T, E>;

        $(#[$doc])*
        #[derive(Clone, Debug, thiserror::Error)]
        #[error(transparent)]
        pub struct Error(#[from] $crate::Error);

        impl Error {
            /// Returns the broad cause.
            pub fn kind(&self) -> $crate::ErrorKind {
                self.0.kind()
            }

            /// Returns the operating system's cause, if the error came from there.
            pub fn io_kind(&self) -> Option<::std::io::ErrorKind> {
                self.0.io_kind()
            }

            /// Returns the file or folder concerned, if there is one.
            pub fn path(&self) -> Option<&::std::path::Path> {
                self.0.path()
            }

            /// Returns the place in the file, if it is known. In a compressed file it counts what
            /// is left after decompression.
            pub fn position(&self) -> Option<$crate::Position> {
                self.0.position()
            }

            /// Returns the cause in words, without file and place.
            pub fn message(&self) -> &str {
                self.0.message()
            }
        }

        impl From<::std::io::Error> for Error {
            fn from(error: ::std::io::Error) -> Self {
                Self(error.into())
            }
        }

        impl From<Error> for $crate::Error {
            fn from(error: Error) -> Self {
                error.0
            }
        }
    };
}

/// Names the file in the error of a result.
pub trait InFile<T> {
    /// Converts the error, and names `path` in it unless it names a file already.
    ///
    /// # Errors
    /// The result's own.
    fn in_file(self, path: impl AsRef<Path>) -> Result<T>;
}

impl<T, E: Into<Error>> InFile<T> for Result<T, E> {
    fn in_file(self, path: impl AsRef<Path>) -> Result<T> {
        self.map_err(|error| error.into().with_path(path))
    }
}

/// Runs `work`, and names `path` in its error.
///
/// # Errors
/// The work's own.
pub fn in_file<T>(path: impl AsRef<Path>, work: impl FnOnce() -> Result<T>) -> Result<T> {
    work().in_file(path)
}

/// Refuses a setting of zero.
///
/// # Errors
/// `value` is 0.
pub fn require_positive(setting: &str, value: usize) -> Result<()> {
    if value == 0 {
        return Err(Error::invalid_argument(format_args!(
            "{setting} must be at least 1"
        )));
    }
    Ok(())
}
