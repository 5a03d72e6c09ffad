//! The relative error in the H1 norm, with neuraloperator's differences and floor.

use core_tensor::{Error, Result};

use crate::pairwise::sum_of;

const NORM_FLOOR: f64 = 1e-8;
/// The derivative at an edge to third order, from the points that lead inwards from it.
const ONE_SIDED: [f64; 4] = [-11.0 / 6.0, 3.0, -1.5, 1.0 / 3.0];

pub(super) struct H1 {
    grid: Vec<usize>,
    lengths: Vec<f64>,
    is_periodic: bool,
}

impl H1 {
    pub(super) fn new(grid: Vec<usize>, lengths: Vec<f64>, is_periodic: bool) -> Result<Self> {
        if !is_periodic && grid.iter().any(|&len| len < ONE_SIDED.len()) {
            return Err(Error::invalid_argument(format_args!(
                "H1 needs 4 points on each axis of a grid that is not periodic, not {grid:?}"
            )));
        }
        Ok(Self {
            grid,
            lengths,
            is_periodic,
        })
    }

    pub(super) fn relative(&self, target: &[f64], errors: &[f64]) -> f64 {
        self.norm(errors) / (self.norm(target) + NORM_FLOOR)
    }

    fn norm(&self, field: &[f64]) -> f64 {
        let mut squares = sum_of(field, |value| value * value);
        let mut stride = field.len();
        for (&len, length) in self.grid.iter().zip(&self.lengths) {
            stride /= len;
            let spacing = length / len as f64;
            let sheets = field.chunks(len * stride);
            let differences: f64 = sheets.map(|sheet| self.differences(sheet, stride)).sum();
            squares += differences / (spacing * spacing);
        }
        squares.sqrt()
    }

    /// The sum of the squared differences per step along the first axis of `sheet`.
    fn differences(&self, sheet: &[f64], stride: usize) -> f64 {
        let central = |(before, after): (&f64, &f64)| (0.5 * (after - before)).powi(2);
        let inner: f64 = sheet.iter().zip(&sheet[2 * stride..]).map(central).sum();
        let last = sheet.len() / stride - 1;
        let edges = |line: usize| {
            let at = |step: usize| &sheet[line + step * stride];
            if self.is_periodic {
                return central((at(last), at(1))) + central((at(last - 1), at(0)));
            }
            let weights = || ONE_SIDED.iter().enumerate();
            let low: f64 = weights().map(|(step, w)| w * at(step)).sum();
            let high: f64 = weights().map(|(step, w)| w * at(last - step)).sum();
            low * low + high * high
        };
        inner + (0..stride).map(edges).sum::<f64>()
    }
}
