//! Keeps text in a CSV file from being taken for a formula.

use std::borrow::Cow;

/// Puts `'` before text that a spreadsheet would run as a formula. Quoting is left to the caller.
///
/// ```
/// assert_eq!(core_tensor::io::csv_safe("=SUM(A1:A9)"), "'=SUM(A1:A9)");
/// assert_eq!(core_tensor::io::csv_safe("gemm"), "gemm");
/// ```
pub fn csv_safe(text: &str) -> Cow<'_, str> {
    if text.starts_with(['=', '+', '-', '@', '\t', '\r']) {
        Cow::Owned(format!("'{text}"))
    } else {
        Cow::Borrowed(text)
    }
}
