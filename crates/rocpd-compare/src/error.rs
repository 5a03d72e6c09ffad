//! The crate's error type.

core_tensor::support::error_type! {
    /// Why a profile could not be read or analysed. It prints as `file: place: cause`.
    ///
    /// ```
    /// use std::path::Path;
    ///
    /// use rocpd_compare::{ErrorKind, Profile};
    ///
    /// let error = Profile::open("absent.db").unwrap_err();
    /// assert_eq!((error.kind(), error.path()), (ErrorKind::Io, Some(Path::new("absent.db"))));
    /// ```
}
