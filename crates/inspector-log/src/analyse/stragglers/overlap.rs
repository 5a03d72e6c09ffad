//! Tells collectives that overlap with computing, as FSDP's do, from those that block.
//!
//! After a blocking collective all ranks set off together. One that overlaps stops nobody, so a
//! rank's lag carries over and is logged again at each. A GPU that is 1% slower can then seem to
//! keep the others waiting for a tenth of the run. The sign is that the difference between two
//! healthy ranks' times is correlated from one instance to the next.

use crate::analyse::statistics::Moments;

/// The most by which overlap raises the floor, so that a badly slow GPU is always named.
const MAX_INFLATION: f64 = 5.0;

/// The difference between two ranks' times, instance by instance.
#[derive(Clone, Copy, Default)]
pub(super) struct Lag {
    values: Moments,
    changes: Moments,
    previous_us: Option<f64>,
}

impl Lag {
    pub(super) fn add(&mut self, lag_us: f64) {
        self.values.add(lag_us);
        if let Some(previous_us) = self.previous_us.replace(lag_us) {
            self.changes.add(lag_us - previous_us);
        }
    }

    /// The correlation of each value with the next, by von Neumann's ratio.
    pub(super) fn correlation(&self) -> f64 {
        let correlation = 1.0 - self.changes.variance() / self.values.variance() / 2.0;
        if correlation.is_finite() {
            correlation
        } else {
            0.0
        }
    }

    /// Whether the correlation is more than chance. That is a weaker sign than [`Overlap`], as a
    /// fault that comes and goes gives it too.
    pub(super) fn persists(&self) -> bool {
        self.correlation() >= (2.0 / (self.values.count as f64).sqrt()).max(0.1)
    }
}

/// The share of a rank's lag that carries over to a communicator's next collective.
#[derive(Clone, Copy, Default)]
pub(super) struct Overlap(f64);

impl Overlap {
    /// `correlations` are those of each rank with the next, in a ring. A slow rank raises two of
    /// them, so the two highest never count, and two ranks alone tell nothing.
    pub(super) fn of(mut correlations: Vec<f64>) -> Self {
        if correlations.len() < 3 {
            return Self::default();
        }
        correlations.sort_unstable_by(f64::total_cmp);
        let median = (correlations.len() - 1) / 2;
        Self(correlations[median.min(correlations.len() - 3)])
    }

    pub(super) fn max(self, other: Self) -> Self {
        Self(self.0.max(other.0))
    }

    pub(super) fn is_present(self) -> bool {
        self.0 >= 0.25
    }

    /// At about how many instances one delay is logged.
    pub(super) fn echoes(self) -> f64 {
        if self.is_present() {
            1.0 / (1.0 - self.0.min(0.95))
        } else {
            1.0
        }
    }

    /// About how many times the waiting is logged that blocking collectives would show.
    pub(super) fn inflation(self) -> f64 {
        (self.echoes() / 2.0).clamp(1.0, MAX_INFLATION)
    }
}
