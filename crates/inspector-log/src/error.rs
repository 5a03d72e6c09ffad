//! The crate's error type.

core_tensor::support::error_type! {
    /// Why some work could not be done. It prints as `file: line: cause`.
    ///
    /// Logs that fail a check are no error: they give a report that has not `passed()`.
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
