//! The statistics of the target transform, added in NumPy's order.

use std::borrow::Cow;

use core_tensor::ndarray::{ArrayRef2, Axis};
use core_tensor::support::{require_positive, try_map};
use core_tensor::{Error, Result};
use rayon::prelude::*;

use super::table::Table;
use crate::read::BLOCK;
use crate::{TargetTransform, pairwise};

impl TargetTransform {
    /// Fits the transform to targets with a row for each field, in float64 and on all cores.
    ///
    /// Mean and deviation have the bits that NumPy 2.3 and later give for a row-major array.
    ///
    /// # Errors
    /// `InvalidArgument` if the array is empty. `FailedCheck` if a value is not finite, there are
    /// no two fields that differ, or float32 cannot hold the statistics.
    pub fn fit<T: Copy + Into<f64> + Sync>(targets: &ArrayRef2<T>) -> crate::Result<Self> {
        let (fields, points) = targets.dim();
        require_positive("the number of fields", fields)?;
        require_positive("the number of points", points)?;
        // Rounding can give equal float64 fields a tiny deviation.
        if all_equal(targets) {
            return Err(no_deviation().into());
        }
        let values = match targets.as_slice() {
            Some(values) => Cow::Borrowed(values),
            None => targets.iter().copied().collect(),
        };
        Ok(fit(&*values, fields, points)?)
    }
}

pub(super) fn fit(
    targets: &(impl Table + ?Sized),
    fields: usize,
    points: usize,
) -> Result<TargetTransform> {
    let len = fields * points;
    let sums = match points {
        // To NumPy a single column is one contiguous array.
        1 => vec![sum_terms(targets, len, &[0.0], |value| value)?],
        _ => column_sums(targets, fields, points)?,
    };
    let mean: Vec<f64> = sums.iter().map(|sum| sum / fields as f64).collect();

    // Nearly zero, but NumPy's `std` subtracts it all the same.
    let rest = sum_terms(targets, len, &mean, |centred| centred)? / len as f64;
    let squares = sum_terms(targets, len, &mean, |centred| {
        (centred - rest) * (centred - rest)
    })?;
    if squares == 0.0 {
        return Err(no_deviation());
    }
    let rounded = mean.iter().map(|&mean| mean as f32).collect();
    Ok(TargetTransform::new(
        rounded,
        (squares / len as f64).sqrt(),
    )?)
}

/// Each column adds its rows in order, so threads can share only the columns.
fn column_sums(targets: &(impl Table + ?Sized), fields: usize, points: usize) -> Result<Vec<f64>> {
    /// Fewer columns are not worth a read for each row.
    const MIN_BAND: usize = 2048;

    let mut sums = vec![0.0; points];
    let bands = (points / MIN_BAND).clamp(1, rayon::current_num_threads());
    let width = points.div_ceil(bands);
    // Only whole rows follow each other, so that several can be fetched at once.
    let step = if bands == 1 {
        BLOCK.div_ceil(points)
    } else {
        1
    };
    try_map(sums.par_chunks_mut(width).enumerate(), |(band, sums)| {
        for first in (0..fields).step_by(step) {
            let start = first * points + band * width;
            let block = targets.fetch(start..start + step.min(fields - first) * sums.len())?;
            for row in block.chunks_exact(sums.len()) {
                for (sum, &value) in sums.iter_mut().zip(row) {
                    *sum += value.into();
                }
            }
        }
        Ok::<_, Error>(())
    })?;
    Ok(sums)
}

/// The pairwise sum of `term(target - mean[point])` over the whole table.
fn sum_terms(
    targets: &(impl Table + ?Sized),
    len: usize,
    mean: &[f64],
    term: impl Fn(f64) -> f64 + Sync,
) -> Result<f64> {
    // With its start repeated, the means of any leaf are one slice.
    let repeated = mean.iter().cycle().take(mean.len() + pairwise::LEAF);
    let repeated: Vec<f64> = repeated.copied().collect();
    pairwise::parallel_sum(0..len, &|part| {
        let values = targets.fetch(part.clone())?;
        Ok(pairwise::sum(part.clone(), |first, terms| {
            let pairs = values[first - part.start..]
                .iter()
                .zip(&repeated[first % mean.len()..]);
            for (slot, (&value, mean)) in terms.iter_mut().zip(pairs) {
                *slot = term(value.into() - mean);
            }
        }))
    })
}

fn all_equal<T: Copy + Into<f64>>(targets: &ArrayRef2<T>) -> bool {
    let first = targets.row(0);
    let equals_first = |(&a, &b): (&T, &T)| a.into() == b.into();
    targets
        .axis_iter(Axis(0))
        .all(|row| row.iter().zip(first).all(equals_first))
}

pub(super) fn no_deviation() -> Error {
    Error::failed_check(
        "the targets' standard deviation is 0: fitting a transform takes at least two fields that differ",
    )
}
