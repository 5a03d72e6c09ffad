//! The sums behind the relative L2 error and the cosine.

use super::pair::Pair;

/// Independent sums that the compiler keeps in vector registers.
pub(super) const LANES: usize = 8;

/// Taken over the pairs whose difference is finite.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sums {
    squared_distance: f64,
    squared_actual: f64,
    squared_expected: f64,
    product: f64,
}

impl Sums {
    #[inline]
    pub(super) fn add_pair(&mut self, pair: Pair) {
        self.merge(Self {
            squared_distance: pair.distance * pair.distance,
            squared_actual: pair.actual.dot(pair.actual),
            squared_expected: pair.expected.dot(pair.expected),
            product: pair.actual.dot(pair.expected),
        });
    }

    pub(super) fn add_floats(&mut self, actual: &[f64], expected: &[f64]) {
        self.merge(Self {
            squared_distance: sum(actual, expected, |a, e| (a - e) * (a - e)),
            squared_actual: sum(actual, expected, |a, _| a * a),
            squared_expected: sum(actual, expected, |_, e| e * e),
            product: sum(actual, expected, |a, e| a * e),
        });
    }

    #[inline]
    pub(super) fn merge(&mut self, other: Self) {
        self.squared_distance += other.squared_distance;
        self.squared_actual += other.squared_actual;
        self.squared_expected += other.squared_expected;
        self.product += other.product;
    }

    pub(super) fn relative_l2(&self) -> Option<f64> {
        relative_l2(self.squared_distance, self.squared_expected)
    }

    /// `None` if a norm overflows or is 0.
    pub(super) fn cosine(&self) -> Option<f64> {
        let norms = self.squared_actual.sqrt() * self.squared_expected.sqrt();
        let cosine = self.product / norms;
        (cosine + norms)
            .is_finite()
            .then(|| cosine.clamp(-1.0, 1.0))
    }
}

/// `None` if a norm overflows, or the expected one is 0.
pub(super) fn relative_l2(squared_distance: f64, squared_expected: f64) -> Option<f64> {
    let error = squared_distance.sqrt() / squared_expected.sqrt();
    (error + squared_expected).is_finite().then_some(error)
}

fn sum(actual: &[f64], expected: &[f64], term: impl Fn(f64, f64) -> f64) -> f64 {
    let (actual, actual_rest) = actual.as_chunks::<LANES>();
    let (expected, expected_rest) = expected.as_chunks::<LANES>();
    let mut lanes = [0.0; LANES];
    for (actual, expected) in actual.iter().zip(expected) {
        for lane in 0..LANES {
            lanes[lane] += term(actual[lane], expected[lane]);
        }
    }
    let rest = actual_rest
        .iter()
        .zip(expected_rest)
        .map(|(&a, &e)| term(a, e));
    lanes.into_iter().chain(rest).sum()
}
