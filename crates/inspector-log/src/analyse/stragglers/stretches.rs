//! Finds the stretches of a sequence in which something is amiss, whatever their length.

use std::ops::Range;

/// A stretch ends once the sum of its scores has fallen this far below its peak, so that two
/// distant episodes stay two.
const MAX_FALL: f64 = 1.0;

/// The stretches with the highest sums of `scores`, in order. Each starts and ends with a positive
/// score. This is a cumulative sum (CUSUM) test, and takes one pass.
pub(super) fn stretches(scores: impl Iterator<Item = f64>) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let (mut stretch, mut sum, mut peak) = (0..0, 0.0, 0.0);
    for (place, score) in scores.enumerate() {
        sum += score;
        if sum > peak {
            (stretch.end, peak) = (place + 1, sum);
        } else if sum <= 0.0 || sum < peak - MAX_FALL {
            if !stretch.is_empty() {
                found.push(stretch);
            }
            (stretch, sum, peak) = (place + 1..place + 1, 0.0, 0.0);
        }
    }
    if !stretch.is_empty() {
        found.push(stretch);
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_dip_is_bridged_and_a_long_one_is_not() {
        let scores = [-0.5, 1.0, 1.0, -0.5, 1.0, -0.5, -0.5, -0.5, 0.25];
        assert_eq!(stretches(scores.into_iter()), [1..5, 8..9]);
        assert_eq!(stretches([0.0, -1.0].into_iter()), []);
    }
}
