//! Numbers and verdicts, for people.

use indicatif::{HumanBytes, HumanCount};

/// A size, such as `1.50 MiB`.
pub fn bytes(size: u64) -> String {
    HumanBytes(size).to_string()
}

/// A count, such as `1,234,567`.
pub fn count(number: u64) -> String {
    HumanCount(number).to_string()
}

/// A count with its noun, such as `1 field` or `1,200 fields`.
pub fn counted(number: u64, one: &str, many: &str) -> String {
    format!("{} {}", count(number), if number == 1 { one } else { many })
}

/// The word that opens a command's last line.
pub fn verdict(passed: bool) -> &'static str {
    if passed { "PASSED" } else { "FAILED" }
}

/// A time, such as `12.35 ms`. It may be negative.
pub fn nanoseconds(time: f64) -> String {
    match time.abs() {
        ..1e3 => format!("{time:.0} ns"),
        ..1e6 => format!("{:.2} µs", time / 1e3),
        ..1e9 => format!("{:.2} ms", time / 1e6),
        _ => format!("{:.2} s", time / 1e9),
    }
}
