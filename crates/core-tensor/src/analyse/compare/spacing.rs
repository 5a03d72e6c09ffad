//! How far apart neighbouring floats lie.

use crate::DType;

/// The bits of an `f64` that hold its exponent.
const EXPONENT: u64 = 0x7ff << 52;

/// The size of a dtype's unit in the last place (ULP). It is 0 for what is no float.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Spacing {
    /// The step from 1 to the next number.
    epsilon: f64,
    /// Below this, the steps get no smaller.
    least_normal: f64,
}

impl Spacing {
    pub(super) fn of(dtype: DType) -> Self {
        let (fraction_bits, least_exponent) = match dtype {
            DType::F8E8M0 => (0, -127),
            DType::F8E4M3 => (3, -6),
            DType::F8E4M3Fnuz => (3, -7),
            DType::F8E5M2 => (2, -14),
            DType::F8E5M2Fnuz => (2, -15),
            DType::F16 => (10, -14),
            DType::BF16 => (7, -126),
            DType::F32 | DType::C64 => (23, -126),
            DType::F64 | DType::C128 => (52, -1022),
            _ => return Self::default(),
        };
        Self {
            epsilon: power_of_two(-fraction_bits),
            least_normal: power_of_two(least_exponent),
        }
    }

    /// The step between the two numbers of the dtype that enclose `magnitude`, or from it upwards.
    #[inline]
    pub(super) fn at(self, magnitude: f64) -> f64 {
        let power = f64::from_bits(magnitude.to_bits() & EXPONENT);
        power.max(self.least_normal) * self.epsilon
    }
}

/// Unlike `powi`, this is exact on every platform.
fn power_of_two(exponent: i64) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}
