//! Fourier features of a square grid's coordinates.

use std::f64::consts::TAU;

use core_tensor::ndarray::Array2;
use core_tensor::support::{Limit, require_positive};
use rayon::prelude::*;

use crate::memory::table;

/// 4 GiB of float32.
const VALUES: Limit = Limit::new(1 << 30, "values in a table of features");

/// The features of every point of a `grid` × `grid` mesh on the unit square.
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
    let rows = grid.saturating_mul(grid);
    let per_axis = fourier_order.saturating_mul(2).saturating_add(1);
    VALUES.check(rows.saturating_mul(per_axis).saturating_mul(2))?;

    let features_at = |index| axis_features(linspace(index, grid), fourier_order);
    let axis: Vec<Vec<f32>> = (0..grid).into_par_iter().map(features_at).collect();
    let features = table(rows, 2 * per_axis, |values| {
        let rows = values.par_chunks_mut(2 * per_axis).enumerate();
        rows.for_each(|(point, row)| {
            let pairs = axis[point / grid].iter().zip(&axis[point % grid]);
            for (slot, (&of_x, &of_y)) in row.as_chunks_mut().0.iter_mut().zip(pairs) {
                *slot = [of_x, of_y];
            }
        });
    })?;
    Ok(features)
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
fn axis_features(coordinate: f64, order: usize) -> Vec<f32> {
    let angles = (1..=order).map(|k| TAU * k as f64 * coordinate);
    let waves = angles.clone().map(f64::sin).chain(angles.map(f64::cos));
    std::iter::once(coordinate)
        .chain(waves)
        .map(|value| value as f32)
        .collect()
}
