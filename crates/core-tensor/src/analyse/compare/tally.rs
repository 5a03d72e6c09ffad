//! The quick pass: the verdict, and the greatest and mean difference.

use super::blocks::Accumulator;
use super::pair::{Domain, Pair, Rule};
use super::sums::LANES;
use crate::DType;
use crate::model::widen;

#[derive(Clone, Copy, Debug)]
pub(super) struct Tally {
    pub(super) is_close: bool,
    pub(super) is_exact: bool,
    pub(super) finite_pattern_match: bool,
    /// The number of finite differences, which alone enter `sum` and `max`.
    pub(super) finite: usize,
    pub(super) sum: f64,
    pub(super) max: f64,
    /// The number of pairs that are NaN on both sides.
    pub(super) nan_pairs: u64,
    /// These two are complete only if the rule measures norms.
    pub(super) squared_distance: f64,
    pub(super) squared_expected: f64,
}

impl Default for Tally {
    fn default() -> Self {
        Self {
            is_close: true,
            is_exact: true,
            finite_pattern_match: true,
            finite: 0,
            sum: 0.0,
            max: 0.0,
            nan_pairs: 0,
            squared_distance: 0.0,
            squared_expected: 0.0,
        }
    }
}

impl Accumulator for Tally {
    fn add_block(&mut self, rule: &Rule, _start: usize, actual: &[u8], expected: &[u8]) {
        let quick = match rule.domain {
            Domain::Float => Self::of_finite_floats(rule, actual, expected),
            Domain::Integer | Domain::Text => {
                // Where integers may differ, equal blocks still add to the norm.
                let needs_norm = rule.measures_norms && rule.has_tolerance();
                (!needs_norm && rule.actual == rule.expected && actual == expected)
                    .then(Self::default)
            }
            Domain::Complex => None,
        };
        match quick {
            Some(block) => self.merge(block),
            None => rule.for_each_pair(actual, expected, |pair| self.add_pair(pair)),
        }
    }

    fn merge(&mut self, later: Self) {
        self.is_close &= later.is_close;
        self.is_exact &= later.is_exact;
        self.finite_pattern_match &= later.finite_pattern_match;
        self.finite += later.finite;
        self.sum += later.sum;
        self.max = self.max.max(later.max);
        self.nan_pairs += later.nan_pairs;
        self.squared_distance += later.squared_distance;
        self.squared_expected += later.squared_expected;
    }
}

impl Tally {
    #[inline]
    fn add_pair(&mut self, pair: Pair) {
        self.is_close &= pair.is_close;
        self.is_exact &= pair.is_exact;
        self.finite_pattern_match &= pair.actual.is_finite() == pair.expected.is_finite();
        if pair.distance.is_finite() {
            self.finite += 1;
            self.sum += pair.distance;
            self.max = self.max.max(pair.distance);
            self.squared_distance += pair.distance * pair.distance;
            self.squared_expected += pair.expected.dot(pair.expected);
        } else if pair.actual.is_nan() && pair.expected.is_nan() {
            self.nan_pairs += 1;
        }
    }

    /// `None` unless all differences are finite floats: the rules for the others would
    /// slow every element down.
    pub(super) fn of_finite_floats(rule: &Rule, actual: &[u8], expected: &[u8]) -> Option<Self> {
        if rule.domain != Domain::Float {
            None
        } else if rule.measures_norms || rule.ulps > 0.0 {
            Self::of_lanes::<true>(rule, actual, expected)
        } else {
            Self::of_lanes::<false>(rule, actual, expected)
        }
    }

    fn of_lanes<const EXTRAS: bool>(rule: &Rule, actual: &[u8], expected: &[u8]) -> Option<Self> {
        let mut lanes = Lanes::<EXTRAS>::default();
        match (rule.actual, rule.expected) {
            (DType::F32, DType::F32) => lanes.add(rule, actual, expected, widen::from_f32),
            (DType::BF16, DType::BF16) => lanes.add(rule, actual, expected, widen::from_bf16),
            (DType::F64, DType::F64) => lanes.add(rule, actual, expected, f64::from_le_bytes),
            _ => rule.for_each_widened(actual, expected, |actual, expected| {
                let bytes = bytemuck::cast_slice::<f64, u8>;
                lanes.add(rule, bytes(actual), bytes(expected), f64::from_le_bytes);
            }),
        }
        let sum: f64 = lanes.sum.iter().sum();
        let max = lanes.max.into_iter().fold(0.0, f64::max);
        sum.is_finite().then(|| Self {
            is_close: lanes.excess.iter().all(|&excess| excess <= 0.0),
            is_exact: max == 0.0,
            finite_pattern_match: true,
            finite: actual.len() / rule.actual.size(),
            sum,
            max,
            nan_pairs: 0,
            squared_distance: lanes.squared_distance.iter().sum(),
            squared_expected: lanes.squared_expected.iter().sum(),
        })
    }
}

/// The extras are norms and ULPs, which most comparisons can do without.
#[derive(Clone, Copy, Default)]
struct Lanes<const EXTRAS: bool> {
    sum: [f64; LANES],
    max: [f64; LANES],
    /// The most by which a difference exceeds what is allowed.
    excess: [f64; LANES],
    squared_distance: [f64; LANES],
    squared_expected: [f64; LANES],
}

impl<const EXTRAS: bool> Lanes<EXTRAS> {
    /// Inlined into its caller, the loop has too few registers.
    #[inline(never)]
    fn add<const N: usize>(
        &mut self,
        rule: &Rule,
        actual: &[u8],
        expected: &[u8],
        decode: impl Fn([u8; N]) -> f64,
    ) {
        let (actual, actual_rest) = actual.as_chunks::<N>().0.as_chunks::<LANES>();
        let (expected, expected_rest) = expected.as_chunks::<N>().0.as_chunks::<LANES>();
        // A local copy stays in registers.
        let mut lanes = *self;
        for (actual, expected) in actual.iter().zip(expected) {
            for lane in 0..LANES {
                lanes.add_to(lane, rule, decode(actual[lane]), decode(expected[lane]));
            }
        }
        *self = lanes;
        for (&actual, &expected) in actual_rest.iter().zip(expected_rest) {
            self.add_to(0, rule, decode(actual), decode(expected));
        }
    }

    #[inline(always)]
    fn add_to(&mut self, lane: usize, rule: &Rule, actual: f64, expected: f64) {
        // Unlike `f64::max`, this is a single instruction. A NaN shows in the sum.
        let larger = |old: f64, new: f64| if old > new { old } else { new };
        let distance = (actual - expected).abs();
        let allowed = if EXTRAS {
            rule.atol + rule.relative_part(expected.abs())
        } else {
            rule.atol + rule.rtol * expected.abs()
        };
        self.sum[lane] += distance;
        // Maxima can share lanes, and then all fit in SSE2's registers. With the norms they do not
        // fit anyway, and sharing keeps the loop from being vectorised.
        let peak = if EXTRAS { lane } else { lane % (LANES / 2) };
        self.max[peak] = larger(self.max[peak], distance);
        self.excess[peak] = larger(self.excess[peak], distance - allowed);
        if EXTRAS {
            self.squared_distance[lane] += distance * distance;
            self.squared_expected[lane] += expected * expected;
        }
    }
}
