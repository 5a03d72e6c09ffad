//! The judgement of one pair of elements.

use super::spacing::Spacing;
use crate::model::widen;
use crate::{DType, Tolerance};

/// How many floats are widened at a time: few enough to stay in the first-level cache.
pub(super) const WIDENED_LEN: usize = 512;

/// A tolerance applied to two dtypes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rule {
    pub(super) actual: DType,
    pub(super) expected: DType,
    pub(super) domain: Domain,
    pub(super) atol: f64,
    pub(super) rtol: f64,
    pub(super) ulps: f64,
    spacings: [Spacing; 2],
    pub(super) tolerance: Tolerance,
    /// Whether the quick pass adds up squares too.
    pub(super) measures_norms: bool,
}

/// What both sides are widened to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Domain {
    Float,
    Integer,
    Complex,
    Text,
}

/// What one pair of elements adds to a comparison.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pair {
    pub(super) is_exact: bool,
    pub(super) is_close: bool,
    /// The modulus of the difference. Not finite if either side is not.
    pub(super) distance: f64,
    /// Orders pairs by distance, exactly even for 64-bit integers, with the non-finite on top.
    pub(super) rank: u64,
    pub(super) actual: Point,
    pub(super) expected: Point,
}

/// A number of any domain, as a point of the complex plane.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Point(f64, f64);

impl Point {
    pub(super) fn is_nan(self) -> bool {
        self.0.is_nan() || self.1.is_nan()
    }

    pub(super) fn is_finite(self) -> bool {
        self.0.is_finite() && self.1.is_finite()
    }

    pub(super) fn dot(self, other: Self) -> f64 {
        self.0 * other.0 + self.1 * other.1
    }

    pub(super) fn modulus(self) -> f64 {
        if self.1 == 0.0 {
            self.0.abs()
        } else {
            self.0.hypot(self.1)
        }
    }
}

impl Rule {
    pub(super) fn new(actual: DType, expected: DType, tolerance: &Tolerance) -> Self {
        let either = |test: fn(DType) -> bool| test(actual) || test(expected);
        let domain = if either(DType::is_text) {
            Domain::Text
        } else if either(DType::is_complex) {
            Domain::Complex
        } else if either(DType::is_float) {
            Domain::Float
        } else {
            Domain::Integer
        };
        let mut rule = Self {
            actual,
            expected,
            domain,
            atol: 0.0,
            rtol: 0.0,
            ulps: 0.0,
            spacings: [actual, expected].map(Spacing::of),
            tolerance: *tolerance,
            measures_norms: false,
        };
        if rule.has_tolerance() {
            rule.atol = tolerance.atol_for(actual).max(tolerance.atol_for(expected));
            let rtol = tolerance.rtol_for(actual).max(tolerance.rtol_for(expected));
            // Infinity times an expected 0 would be NaN.
            rule.rtol = rtol.min(f64::MAX);
            rule.ulps = tolerance.ulps.min(f64::MAX);
        }
        rule
    }

    pub(super) fn has_tolerance(&self) -> bool {
        match self.domain {
            Domain::Float => true,
            Domain::Complex => !self.tolerance.exact_complex,
            Domain::Integer => {
                !self.tolerance.exact_integers
                    && self.actual.is_integer()
                    && self.expected.is_integer()
            }
            Domain::Text => false,
        }
    }

    /// The difference that is allowed besides `atol`, at an expected value of this magnitude.
    #[inline(always)]
    pub(super) fn relative_part(&self, magnitude: f64) -> f64 {
        if self.ulps == 0.0 {
            return self.rtol * magnitude;
        }
        let [first, second] = self.spacings;
        self.rtol * magnitude + self.ulps * first.at(magnitude).max(second.at(magnitude))
    }

    /// Judges two blocks of as many elements, in order.
    #[inline]
    pub(super) fn for_each_pair(
        &self,
        actual: &[u8],
        expected: &[u8],
        mut visit: impl FnMut(Pair),
    ) {
        let elements = actual
            .chunks_exact(self.actual.size())
            .zip(expected.chunks_exact(self.expected.size()));
        match self.domain {
            Domain::Float => self.for_each_widened(actual, expected, |actual, expected| {
                for (&a, &e) in actual.iter().zip(expected) {
                    visit(self.judge_points(Point(a, 0.0), Point(e, 0.0)));
                }
            }),
            Domain::Integer => elements.for_each(|(a, e)| visit(self.judge_integers(a, e))),
            Domain::Complex => elements.for_each(|(a, e)| visit(self.judge_complex(a, e))),
            Domain::Text => elements.for_each(|(a, e)| visit(self.judge_text(a, e))),
        }
    }

    /// Hands out two blocks of real elements as `f64`, a stretch at a time.
    #[inline]
    pub(super) fn for_each_widened(
        &self,
        actual: &[u8],
        expected: &[u8],
        mut visit: impl FnMut(&[f64], &[f64]),
    ) {
        let (mut wide_actual, mut wide_expected) = ([0.0; WIDENED_LEN], [0.0; WIDENED_LEN]);
        let stretches = actual
            .chunks(WIDENED_LEN * self.actual.size())
            .zip(expected.chunks(WIDENED_LEN * self.expected.size()));
        for (actual, expected) in stretches {
            let len = actual.len() / self.actual.size();
            widen::floats(self.actual, actual, &mut wide_actual[..len]);
            widen::floats(self.expected, expected, &mut wide_expected[..len]);
            visit(&wide_actual[..len], &wide_expected[..len]);
        }
    }

    #[inline(always)]
    fn judge_points(&self, actual: Point, expected: Point) -> Pair {
        let distance = Point(actual.0 - expected.0, actual.1 - expected.1).modulus();
        let both_nan = actual.is_nan() && expected.is_nan();
        let is_within =
            distance.is_finite() && distance <= self.atol + self.relative_part(expected.modulus());
        Pair {
            is_exact: actual == expected || both_nan,
            is_close: actual == expected || is_within || (both_nan && self.tolerance.equal_nan),
            distance,
            // The bits of non-negative floats sort as the floats do.
            rank: if distance.is_finite() {
                distance.to_bits()
            } else {
                u64::MAX
            },
            actual,
            expected,
        }
    }

    fn judge_complex(&self, actual: &[u8], expected: &[u8]) -> Pair {
        let point = |(real, imaginary)| Point(real, imaginary);
        self.judge_points(
            point(widen::complex(self.actual, actual)),
            point(widen::complex(self.expected, expected)),
        )
    }

    fn judge_integers(&self, actual: &[u8], expected: &[u8]) -> Pair {
        let actual = widen::integer(self.actual, actual);
        let expected = widen::integer(self.expected, expected);
        let distance = actual.abs_diff(expected);
        Pair {
            is_exact: distance == 0,
            is_close: distance as f64 <= self.atol + self.rtol * (expected as f64).abs(),
            distance: distance as f64,
            rank: distance.try_into().unwrap_or(u64::MAX),
            actual: Point(actual as f64, 0.0),
            expected: Point(expected as f64, 0.0),
        }
    }

    fn judge_text(&self, actual: &[u8], expected: &[u8]) -> Pair {
        let is_equal = self.actual.matches(self.expected)
            && widen::unpadded(self.actual, actual) == widen::unpadded(self.expected, expected);
        Pair {
            is_exact: is_equal,
            is_close: is_equal,
            ..Pair::default()
        }
    }
}
