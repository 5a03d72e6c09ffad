//! Means and spreads that are gathered in parts, without losing digits to a large mean.

use std::array;

use crate::model::Scale;

/// A column that varies less than this is taken for constant, and left unscaled.
const SMALLEST_STD: f64 = 1e-6;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Moments {
    pub(super) count: u64,
    mean: [f64; 6],
    /// The sum of squared distances from the mean.
    squares: [f64; 6],
}

impl Moments {
    /// `rows` must not be empty.
    pub(super) fn of(rows: &[[f32; 6]]) -> Self {
        let mean = sum_columns(rows, |_, value| value).map(|sum| sum / rows.len() as f64);
        let square = |column: usize, value: f64| (value - mean[column]) * (value - mean[column]);
        Self {
            count: rows.len() as u64,
            mean,
            squares: sum_columns(rows, square),
        }
    }

    /// The pairwise update of Chan, Golub and LeVeque. `other` must not be empty.
    pub(super) fn merge(&mut self, other: &Self) {
        let share = other.count as f64 / (self.count + other.count) as f64;
        for column in 0..6 {
            let gap = other.mean[column] - self.mean[column];
            self.mean[column] += gap * share;
            self.squares[column] += other.squares[column] + gap * gap * self.count as f64 * share;
        }
        self.count += other.count;
    }

    pub(super) fn scale(&self) -> Scale {
        let std = self.squares.map(|sum| (sum / self.count as f64).sqrt());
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
