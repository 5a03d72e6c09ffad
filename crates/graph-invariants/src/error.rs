//! The crate's error type.

core_tensor::support::error_type! {
    /// Why some work could not be done. It prints as `file: place: cause`.
    ///
    /// A graph that fails a check is not an error, but a finding in a report.
}
