//! Fourier features of a grid's coordinates.

use std::f64::consts::TAU;

use core_tensor::Result;
use core_tensor::ndarray::Array2;
use core_tensor::support::{Limit, require_positive};
use rayon::prelude::*;

use crate::FieldShape;
use crate::memory::table;

/// 4 GiB of float32.
const VALUES: Limit = Limit::new(1 << 30, "values in a table of features");

/// Computes the Fourier features of every point of a `grid` × `grid` mesh on the unit square.
///
/// Row `i * grid + j` is the point with the `i`th x and the `j`th y. Its `2 + 4 * fourier_order`
/// columns are x and y; then sin(2πkx) and sin(2πky) for each k from 1; then the cosines likewise.
/// They are computed in float64 and rounded last.
///
/// ```
/// let features = field_data::coordinate_features(64, 8)?;
/// assert_eq!(features.dim(), (4096, 34));
/// assert_eq!((features[[63, 0]], features[[63, 1]]), (0.0, 1.0));
/// # Ok::<(), field_data::Error>(())
/// ```
///
/// # Errors
/// The grid is 0, or the table would have more than 2³⁰ values.
pub fn coordinate_features(grid: usize, fourier_order: usize) -> crate::Result<Array2<f32>> {
    require_positive("the grid size", grid)?;
    Ok(features(&[grid, grid], fourier_order)?)
}

impl FieldShape {
    /// Computes the Fourier features of every point of the [`grid`](Self::grid), in row-major
    /// order. Each axis runs from 0 to 1, both included.
    ///
    /// For d axes there are `d + 2 * d * fourier_order` columns, in the order of
    /// [`coordinate_features`]: the coordinates, their sines for each k, and then their cosines.
    ///
    /// ```
    /// let features = field_data::FieldShape::new([3, 5])?.coordinate_features(0)?;
    /// assert_eq!(features.row(7).to_vec(), [0.5, 0.5]);
    /// # Ok::<(), field_data::Error>(())
    /// ```
    ///
    /// # Errors
    /// The table would have more than 2³⁰ values.
    pub fn coordinate_features(&self, fourier_order: usize) -> crate::Result<Array2<f32>> {
        let grid = self.grid();
        Ok(features(
            if grid.is_empty() { &[1] } else { &grid },
            fourier_order,
        )?)
    }
}

fn features(grid: &[usize], order: usize) -> Result<Array2<f32>> {
    let rows = grid.iter().copied().fold(1, usize::saturating_mul);
    let per_axis = order.saturating_mul(2).saturating_add(1);
    let columns = per_axis.saturating_mul(grid.len());
    VALUES.check(rows.saturating_mul(columns))?;

    let along = |&len: &usize| -> Vec<f32> {
        let features_at = |index| axis_features(linspace(index, len), order);
        (0..len)
            .into_par_iter()
            .flat_map_iter(features_at)
            .collect()
    };
    let axes: Vec<_> = grid.iter().map(along).collect();
    table(rows, columns, |values| {
        values
            .par_chunks_mut(columns)
            .enumerate()
            .for_each(|(mut point, row)| {
                for (axis, &len) in grid.iter().enumerate().rev() {
                    let own = &axes[axis][point % len * per_axis..][..per_axis];
                    for (slots, &feature) in row.chunks_exact_mut(grid.len()).zip(own) {
                        slots[axis] = feature;
                    }
                    point /= len;
                }
            });
    })
}

/// `np.linspace(0, 1, count)[index]`, which differs from `index / (count - 1)` in the last bit.
fn linspace(index: usize, count: usize) -> f64 {
    match index {
        0 => 0.0,
        _ if index == count - 1 => 1.0,
        _ => index as f64 * (1.0 / (count - 1) as f64),
    }
}

/// A coordinate, its sines and its cosines.
fn axis_features(coordinate: f64, order: usize) -> impl Iterator<Item = f32> {
    let angles = (1..=order).map(move |k| TAU * k as f64 * coordinate);
    let waves = angles.clone().map(f64::sin).chain(angles.map(f64::cos));
    std::iter::once(coordinate)
        .chain(waves)
        .map(|value| value as f32)
}
