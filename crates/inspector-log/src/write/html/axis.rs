//! Axes whose ticks and labels are chosen so that they cannot overlap.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};

use crate::words;

/// The most intervals between ticks.
const MAX_STEPS: f64 = 5.0;

#[derive(Clone, Debug)]
pub(super) struct Axis {
    pub(super) title: String,
    pub(super) range: Range<f64>,
    pub(super) ticks: Vec<(f64, String)>,
    pub(super) has_grid: bool,
}

impl Axis {
    /// Covers the values with round ticks, which are at least `min_step` apart.
    pub(super) fn linear(title: &str, low: f64, high: f64, min_step: f64) -> Self {
        let rough = ((high - low) / MAX_STEPS).max(min_step).max(high * 1e-9);
        let magnitude = 10f64.powf(rough.log10().floor());
        let factor = [1.0, 2.0, 5.0]
            .into_iter()
            .find(|factor| factor * magnitude >= rough);
        let step = factor.unwrap_or(10.0) * magnitude;
        let first = (low / step).floor() as i64;
        let last = ((high / step).ceil() as i64).max(first + 1);
        let tick = |index| (index as f64 * step, number(index as f64 * step, step));
        Self {
            title: title.to_owned(),
            range: first as f64 * step..last as f64 * step,
            ticks: (first..=last).map(tick).collect(),
            has_grid: true,
        }
    }

    /// From 0 to a bandwidth.
    pub(super) fn bandwidth(title: &str, high: f64) -> Self {
        Self::linear(&format!("{title} (GB/s)"), 0.0, high, 1e-6)
    }

    /// Message sizes, whose values are their binary logarithms.
    pub(super) fn sizes(low: f64, high: f64) -> Self {
        let (first, last) = (low.floor() as u32, (high.ceil() as u32).min(63));
        let step = (last - first) / MAX_STEPS as u32 + 1;
        let tick = |log: u32| (f64::from(log), words::size(1_u64 << log));
        Self {
            title: "message size (logarithmic)".to_owned(),
            range: f64::from(first) - 0.5..f64::from(last) + 0.5,
            ticks: (first..=last).step_by(step as usize).map(tick).collect(),
            has_grid: true,
        }
    }

    /// Rows, of which row `i` is at `-i`, so that the first is on top.
    pub(super) fn rows(labels: Vec<String>) -> Self {
        Self {
            title: String::new(),
            range: 0.5 - labels.len() as f64..0.5,
            ticks: (0..).map(|row| -f64::from(row)).zip(labels).collect(),
            has_grid: false,
        }
    }
}

/// A tick's label, with the decimals that tell it from the next.
fn number(value: f64, step: f64) -> String {
    let units = [(1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")];
    let unit = units
        .into_iter()
        .find(|&(unit, _)| step >= unit && value > 0.0);
    let (unit, suffix) = unit.unwrap_or((1.0, ""));
    let decimals = (-(step / unit).log10().floor()).max(0.0) as usize;
    format!("{:.decimals$}{suffix}", value / unit)
}

impl Ranged for Axis {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (start, end): (i32, i32)) -> i32 {
        let fraction = (value - self.range.start) / (self.range.end - self.range.start);
        start + (fraction.clamp(0.0, 1.0) * f64::from(end - start)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        if hint.weight().allow_light_points() {
            return Vec::new();
        }
        self.ticks.iter().map(|&(value, _)| value).collect()
    }

    fn range(&self) -> Range<f64> {
        self.range.clone()
    }
}

impl ValueFormatter<f64> for Axis {
    fn format_ext(&self, value: &f64) -> String {
        let tick = self.ticks.iter().find(|tick| tick.0 == *value);
        tick.map(|tick| tick.1.clone()).unwrap_or_default()
    }
}
