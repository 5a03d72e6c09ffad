//! The crate's error type.

core_tensor::support::error_type! {
    /// Why some work could not be done. It prints as `file: line: cause`.
    ///
    /// Logs that fail a check are not an error: they give a report that has not `passed()`.
    ///
    /// ```
    /// use inspector_log::{ErrorKind, Job, Logs, Position, ReadOptions};
    ///
    /// let logs = Logs::from_reader("not JSON\n".as_bytes());
    /// let error = Job::read(&logs, &ReadOptions::new()).unwrap_err();
    /// assert_eq!(error.kind(), ErrorKind::Malformed);
    /// assert_eq!(error.position(), Some(Position::Line(1)));
    /// ```
}

/// Refuses a setting that is negative, infinite or not a number.
pub(crate) fn check_setting(name: &str, value: f64) -> core_tensor::Result<()> {
    if value.is_finite() && value >= 0.0 {
        return Ok(());
    }
    Err(core_tensor::Error::invalid_argument(format_args!(
        "{name} must be a finite number that is not negative, not {value}"
    )))
}
