//! NumPy's pairwise sum. The order of the additions is fixed, so threads do not change the result.

use std::ops::Range;

use core_tensor::Result;

const LANES: usize = 8;
/// The longest run that is added without being cut in two.
pub(crate) const LEAF: usize = 128;
/// The most terms that one task adds; their values fit in a core's cache.
const TASK: usize = 1 << 16;

/// Adds the terms in `range`. `fill(first, terms)` supplies at most [`LEAF`] of them at a time.
pub(crate) fn sum(range: Range<usize>, fill: impl Fn(usize, &mut [f64])) -> f64 {
    sum_through(range, &fill, &mut [0.0; LEAF])
}

/// Adds `term(value)` over all values.
pub(crate) fn sum_of(values: &[f64], term: impl Fn(f64) -> f64) -> f64 {
    sum(0..values.len(), |first, terms| {
        for (slot, &value) in terms.iter_mut().zip(&values[first..]) {
            *slot = term(value);
        }
    })
}

/// Adds on all cores. `part(range)` gives the [`sum`] of a part.
pub(crate) fn parallel_sum(
    range: Range<usize>,
    part: &(dyn Fn(Range<usize>) -> Result<f64> + Sync),
) -> Result<f64> {
    if range.len() <= TASK {
        return part(range);
    }
    let (left, right) = cut(range);
    let (left, right) = rayon::join(|| parallel_sum(left, part), || parallel_sum(right, part));
    Ok(left? + right?)
}

fn sum_through(
    range: Range<usize>,
    fill: &impl Fn(usize, &mut [f64]),
    leaf: &mut [f64; LEAF],
) -> f64 {
    if range.len() > LEAF {
        let (left, right) = cut(range);
        return sum_through(left, fill, leaf) + sum_through(right, fill, leaf);
    }
    let terms = &mut leaf[..range.len()];
    fill(range.start, terms);
    sum_leaf(terms)
}

fn cut(range: Range<usize>) -> (Range<usize>, Range<usize>) {
    let middle = range.start + range.len() / (2 * LANES) * LANES;
    (range.start..middle, middle..range.end)
}

fn sum_leaf(terms: &[f64]) -> f64 {
    let (groups, rest) = terms.as_chunks::<LANES>();
    let mut lanes = [0.0; LANES];
    for group in groups {
        for (lane, term) in lanes.iter_mut().zip(group) {
            *lane += term;
        }
    }
    let [a, b, c, d, e, f, g, h] = lanes;
    let joined = ((a + b) + (c + d)) + ((e + f) + (g + h));
    rest.iter().fold(joined, |total, term| total + term)
}
