//! Times and lengths of time, as people type them.

use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use jiff::{Span, SpanRelativeTo, Timestamp, Unit};

/// Unix seconds, from those or from an ISO time. Without an offset that is local time, as in Slurm.
pub(crate) fn parse_time(text: &str) -> Result<f64, String> {
    if let Ok(seconds) = text.parse() {
        return Ok(seconds);
    }
    let local = |_| {
        Ok(text
            .parse::<DateTime>()?
            .to_zoned(TimeZone::system())?
            .timestamp())
    };
    let time: Timestamp = text.parse().or_else(local).map_err(|error: jiff::Error| {
        format!("give Unix seconds or an ISO time such as 2026-05-28T20:26:40Z ({error})")
    })?;
    Ok(time.as_microsecond() as f64 / 1e6)
}

/// Seconds, from those or from a length such as `10m` or `1h30m`.
pub(crate) fn parse_length(text: &str) -> Result<f64, String> {
    if let Ok(seconds) = text.parse() {
        return Ok(seconds);
    }
    let in_seconds = |span: Span| span.total((Unit::Second, SpanRelativeTo::days_are_24_hours()));
    let seconds = text.parse().and_then(in_seconds);
    seconds.map_err(|error| format!("give seconds or a length such as 10m or 1h30m ({error})"))
}
