//! A range of values, with the labels that show it.

const TICKS: usize = 5;

#[derive(Clone, Copy, Debug)]
pub(super) struct Scale {
    pub(super) min: f64,
    pub(super) max: f64,
}

impl Scale {
    /// The range of the finite values, if there are any.
    pub(super) fn of<'a>(values: impl IntoIterator<Item = &'a f64>) -> Option<Self> {
        let finite = values.into_iter().filter(|value| value.is_finite());
        let points = finite.map(|&value| Self {
            min: value,
            max: value,
        });
        points.reduce(|a, b| Self {
            min: a.min.min(b.min),
            max: a.max.max(b.max),
        })
    }

    /// Where `value` lies, from 0 to 1. A value beyond the range lies at its end.
    pub(super) fn fraction(self, value: f64) -> f64 {
        // Halved, the widest range does not overflow.
        let width = self.max / 2.0 - self.min / 2.0;
        if width == 0.0 {
            return 0.5;
        }
        ((value / 2.0 - self.min / 2.0) / width).clamp(0.0, 1.0)
    }

    /// The labels, each with its place between 0 and 1.
    pub(super) fn labels(self) -> Vec<(f64, String)> {
        let Self { min, max } = self;
        if min == max {
            return vec![(0.5, number(min, 4))];
        }
        // A narrow range far from zero needs more digits to tell its labels apart.
        let narrowness = (min.abs().max(max.abs()) / (max - min)).log10();
        let digits = 4 + narrowness.clamp(0.0, 13.0) as usize;
        let label = |fraction: f64| {
            (
                fraction,
                number(min * (1.0 - fraction) + max * fraction, digits),
            )
        };
        (0..TICKS)
            .map(|tick| label(tick as f64 / (TICKS - 1) as f64))
            .collect()
    }
}

/// `value` with this many significant digits.
fn number(value: f64, digits: usize) -> String {
    let magnitude = value.abs().log10().floor();
    if value == 0.0 {
        "0".to_owned()
    } else if (-4.0..6.0).contains(&magnitude) {
        let decimals = (digits as f64 - 1.0 - magnitude).max(0.0) as usize;
        format!("{value:.decimals$}")
    } else {
        format!("{value:.0$e}", digits - 1)
    }
}
