//! The averages behind every metric, computed so that no finite input overflows on the way.
//!
//! Sums are taken of values divided by a power of two near the largest, which changes no digit.
//! Only means are kept, which cannot pass the largest value, and differences are kept halved.

use crate::pairwise::{sum, sum_of};

const NORM_FLOOR: f64 = 1e-12;
/// What The Well adds to a mean square or a variance before it divides by it.
const SQUARE_FLOOR: f64 = 1e-7;

/// The averages over one or more counted points.
#[derive(Clone, Copy)]
pub(super) struct Moments {
    points: usize,
    /// The sum of the weights, or else the number of points.
    weight: f64,
    pub(super) max_abs: f64,
    pub(super) target_is_zero: bool,
    target_rms: f64,
    half_error_rms: f64,
    half_error_mean: f64,
    /// With the divisor n − 1. It is absent under two points, and for pooled fields.
    half_target_std: Option<f64>,
}

impl Moments {
    /// `None` if there are no points. Weights are positive, and only their ratios matter.
    pub(super) fn of(
        target: &[f64],
        prediction: Vec<f64>,
        weights: Option<Vec<f64>>,
    ) -> Option<Self> {
        if target.is_empty() {
            return None;
        }
        let max_abs = largest(target.iter().zip(&prediction).map(|(t, p)| t - p));
        let mut half_errors = prediction;
        for (slot, t) in half_errors.iter_mut().zip(target) {
            *slot = 0.5 * t - 0.5 * *slot;
        }
        let points = target.len() as f64;
        let weight = weights
            .as_deref()
            .map_or(points, |weights| sum_of(weights, |w| w));
        let weights: Option<Vec<f64>> =
            weights.map(|weights| weights.into_iter().map(|w| w / weight * points).collect());
        let errors = Scaled::new(&half_errors, weights.as_deref());
        let target = Scaled::new(target, weights.as_deref());
        Some(Self {
            points: half_errors.len(),
            weight,
            max_abs,
            target_is_zero: target.values.iter().all(|&value| value == 0.0),
            target_rms: target.rms(),
            half_error_rms: errors.rms(),
            half_error_mean: errors.mean(f64::abs) * errors.unit,
            half_target_std: target.half_std(),
        })
    }

    /// The moments of all the fields' points together. `None` if there are no fields.
    pub(super) fn pool(fields: &[Self]) -> Option<Self> {
        let points: usize = fields.iter().map(|field| field.points).sum();
        let weight: f64 = fields.iter().map(|field| field.weight).sum();
        let share = |field: &Self| field.weight / weight;
        let pooled_rms = |rms: fn(&Self) -> f64| {
            let parts: Vec<f64> = fields
                .iter()
                .map(|field| rms(field) * share(field).sqrt())
                .collect();
            Scaled::new(&parts, None).norm()
        };
        (points > 0).then(|| Self {
            points,
            weight,
            max_abs: largest(fields.iter().map(|field| field.max_abs)),
            target_is_zero: fields.iter().all(|field| field.target_is_zero),
            target_rms: pooled_rms(|field| field.target_rms),
            half_error_rms: pooled_rms(|field| field.half_error_rms),
            half_error_mean: fields
                .iter()
                .map(|field| field.half_error_mean * share(field))
                .sum(),
            half_target_std: None,
        })
    }

    /// Both norms are divided by the root of the number of points, and so is the floor.
    pub(super) fn relative_l2(&self) -> f64 {
        let floor = NORM_FLOOR / (self.points as f64).sqrt();
        2.0 * (self.half_error_rms / (self.target_rms + floor))
    }

    pub(super) fn rmse(&self) -> f64 {
        2.0 * self.half_error_rms
    }

    pub(super) fn mae(&self) -> f64 {
        2.0 * self.half_error_mean
    }

    /// PDEBench's nRMSE, which has no floor.
    pub(super) fn rms_ratio(&self) -> f64 {
        2.0 * (self.half_error_rms / self.target_rms)
    }

    pub(super) fn nrmse(&self) -> f64 {
        2.0 * (self.half_error_rms / self.target_rms.hypot(SQUARE_FLOOR.sqrt()))
    }

    pub(super) fn vrmse(&self) -> Option<f64> {
        Some(self.half_error_rms / self.half_target_std?.hypot(0.5 * SQUARE_FLOOR.sqrt()))
    }
}

/// Values with a unit in which their squares neither overflow nor vanish.
struct Scaled<'a> {
    values: &'a [f64],
    /// Their mean is 1.
    weights: Option<&'a [f64]>,
    unit: f64,
}

impl<'a> Scaled<'a> {
    fn new(values: &'a [f64], weights: Option<&'a [f64]>) -> Self {
        const EXPONENT_BITS: u64 = 0x7ff << 52;
        let power_of_two =
            f64::from_bits(largest(values.iter().copied()).to_bits() & EXPONENT_BITS);
        Self {
            values,
            weights,
            unit: power_of_two.max(f64::MIN_POSITIVE),
        }
    }

    /// The weighted sum of `term(value / unit)`.
    fn sum(&self, term: impl Fn(f64) -> f64) -> f64 {
        let factor = self.unit.recip();
        let Some(weights) = self.weights else {
            return sum_of(self.values, |value| term(value * factor));
        };
        sum(0..weights.len(), |first, terms| {
            for (point, slot) in (first..).zip(terms) {
                *slot = weights[point] * term(self.values[point] * factor);
            }
        })
    }

    fn mean(&self, term: impl Fn(f64) -> f64) -> f64 {
        self.sum(term) / self.values.len() as f64
    }

    fn norm(&self) -> f64 {
        self.sum(|value| value * value).sqrt() * self.unit
    }

    fn rms(&self) -> f64 {
        self.mean(|value| value * value).sqrt() * self.unit
    }

    fn half_std(&self) -> Option<f64> {
        let divisor = self
            .values
            .len()
            .checked_sub(1)
            .filter(|&divisor| divisor > 0)?;
        let mean = self.mean(|value| value);
        let squares = self.sum(|value| (value - mean) * (value - mean));
        Some(0.5 * (squares / divisor as f64).sqrt() * self.unit)
    }
}

fn largest(values: impl Iterator<Item = f64>) -> f64 {
    values.map(f64::abs).fold(0.0, f64::max)
}
