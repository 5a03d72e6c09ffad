//! The range of an axis and the wording of its ticks, which plotters places.

use std::ops::Range;

use plotters::data::float::FloatPrettyPrinter;

use crate::words;

/// The most ticks on an axis of numbers.
const MAX_TICKS: usize = 7;

#[derive(Clone, Debug)]
pub(super) struct Axis {
    pub(super) title: String,
    pub(super) range: Range<f64>,
    labels: Labels,
}

#[derive(Clone, Debug)]
enum Labels {
    Numbers,
    /// The values are binary logarithms of sizes.
    Sizes,
    /// The values are seconds after this Unix time in microseconds.
    Clock(u64),
    /// Row `i` is at `-i`, so that the first is on top.
    Rows(Vec<String>),
}

impl Axis {
    /// From `low` to `high`, or further if that is too narrow to have distinct ticks.
    pub(super) fn linear(title: &str, low: f64, high: f64) -> Self {
        Self {
            title: title.to_owned(),
            range: low..high.max(low * 1.001 + 1e-3),
            labels: Labels::Numbers,
        }
    }

    /// From 0 to a little above a bandwidth.
    pub(super) fn bandwidth(title: &str, high: f64) -> Self {
        Self::linear(&format!("{title} (GB/s)"), 0.0, high * 1.05)
    }

    /// Message sizes, whose values are their binary logarithms.
    pub(super) fn sizes(low: f64, high: f64) -> Self {
        Self {
            title: "message size (logarithmic)".to_owned(),
            range: low.floor() - 0.5..high.ceil() + 0.5,
            labels: Labels::Sizes,
        }
    }

    /// Wall-clock time, whose values are seconds after `origin_us`.
    pub(super) fn clock(origin_us: u64, seconds: Range<f64>) -> Self {
        let start = words::iso_time(origin_us + (seconds.start * 1e6) as u64, 0);
        Self {
            labels: Labels::Clock(origin_us),
            ..Self::linear(
                &format!("time of day in UTC, from {start}"),
                seconds.start,
                seconds.end,
            )
        }
    }

    pub(super) fn rows(labels: Vec<String>) -> Self {
        Self {
            title: String::new(),
            range: 0.5 - labels.len() as f64..0.5,
            labels: Labels::Rows(labels),
        }
    }

    pub(super) fn has_grid(&self) -> bool {
        !matches!(self.labels, Labels::Rows(_))
    }

    pub(super) fn max_ticks(&self) -> usize {
        match &self.labels {
            Labels::Rows(labels) => labels.len(),
            _ => MAX_TICKS,
        }
    }

    /// The characters of the longest label.
    pub(super) fn label_len(&self) -> usize {
        match &self.labels {
            Labels::Rows(labels) => labels
                .iter()
                .map(|label| label.chars().count())
                .fold(0, usize::max),
            _ => 5,
        }
    }

    /// The label of a tick. One between two sizes or rows has none.
    pub(super) fn label(&self, value: f64) -> String {
        let whole = value.round();
        match &self.labels {
            Labels::Numbers => {
                let printer = FloatPrettyPrinter {
                    allow_scientific: value >= 1e6,
                    min_decimal: 0,
                    max_decimal: 5,
                };
                printer.print(value)
            }
            Labels::Clock(origin_us) => {
                let decimals = if self.range.end - self.range.start < 10.0 {
                    3
                } else {
                    0
                };
                let time = words::iso_time(
                    origin_us.saturating_add((value * 1e6).round() as u64),
                    decimals,
                );
                let time_of_day = time.split_once('T').map_or("", |(_, time)| time);
                time_of_day.trim_end_matches('Z').to_owned()
            }
            _ if (value - whole).abs() > 1e-6 => String::new(),
            Labels::Sizes => words::bytes(whole.exp2() as u64),
            Labels::Rows(labels) => labels.get(-whole as usize).cloned().unwrap_or_default(),
        }
    }
}
