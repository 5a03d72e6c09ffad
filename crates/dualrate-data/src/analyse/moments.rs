//! Means and spreads that are gathered in parts, without losing digits to a large mean.

use std::array;

use core_tensor::Result;

use crate::Scene;
use crate::model::{Scale, state_features};

/// A column that varies less than this is taken for constant, and left unscaled.
pub(super) const SMALLEST_STD: f64 = 1e-6;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Moments {
    pub(super) count: u64,
    pub(super) mean: [f64; 6],
    /// The sum of squared distances from the mean.
    pub(super) squares: [f64; 6],
    pub(super) least: [f32; 6],
    pub(super) greatest: [f32; 6],
}

/// The moments of every object's state and step, over every frame that has a successor.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct SceneMoments {
    pub(super) states: Moments,
    pub(super) steps: Moments,
}

impl SceneMoments {
    /// Fails if a step is not finite.
    pub(super) fn of(scene: &Scene) -> Result<Self> {
        let mut moments = Self::default();
        for index in 0..scene.frame_count().saturating_sub(1) {
            let states = scene.narrow_states(index);
            let states: Vec<_> = states.iter().copied().map(state_features).collect();
            moments.states.merge(&Moments::of(&states));
            moments
                .steps
                .merge(&Moments::of(&scene.finite_steps(index)?));
        }
        Ok(moments)
    }

    pub(super) fn merge(&mut self, other: &Self) {
        self.states.merge(&other.states);
        self.steps.merge(&other.steps);
    }
}

impl Moments {
    fn of(rows: &[[f32; 6]]) -> Self {
        let mean = sum_columns(rows, |_, value| value).map(|sum| sum / rows.len() as f64);
        let square = |column: usize, value: f64| (value - mean[column]) * (value - mean[column]);
        Self {
            count: rows.len() as u64,
            mean,
            squares: sum_columns(rows, square),
            least: extreme_columns(rows, |value, least| value < least),
            greatest: extreme_columns(rows, |value, greatest| value > greatest),
        }
    }

    /// The pairwise update of Chan, Golub and LeVeque.
    fn merge(&mut self, other: &Self) {
        if other.count == 0 {
            return;
        }
        if self.count == 0 {
            (self.least, self.greatest) = (other.least, other.greatest);
        }
        let share = other.count as f64 / (self.count + other.count) as f64;
        for column in 0..6 {
            let gap = other.mean[column] - self.mean[column];
            self.mean[column] += gap * share;
            self.squares[column] += other.squares[column] + gap * gap * self.count as f64 * share;
            self.least[column] = self.least[column].min(other.least[column]);
            self.greatest[column] = self.greatest[column].max(other.greatest[column]);
        }
        self.count += other.count;
    }

    pub(super) fn std(&self) -> [f64; 6] {
        self.squares.map(|sum| (sum / self.count as f64).sqrt())
    }

    pub(super) fn scale(&self) -> Scale {
        let std = self.std();
        Scale {
            mean: self.mean,
            std: std.map(|std| if std < SMALLEST_STD { 1.0 } else { std }),
        }
    }
}

fn sum_columns(rows: &[[f32; 6]], term: impl Fn(usize, f64) -> f64) -> [f64; 6] {
    rows.iter().fold([0.0; 6], |sums, row| {
        array::from_fn(|column| sums[column] + term(column, row[column].into()))
    })
}

fn extreme_columns(rows: &[[f32; 6]], beats: impl Fn(f32, f32) -> bool) -> [f32; 6] {
    let keep = |best: [f32; 6], row: [f32; 6]| {
        array::from_fn(|i| {
            if beats(row[i], best[i]) {
                row[i]
            } else {
                best[i]
            }
        })
    };
    rows.iter().copied().reduce(keep).unwrap_or_default()
}
