//! When two elements count as the same.

use crate::{DType, Error, Result};

/// The rules by which two tensors count as the same.
///
/// Two floats pass if they are equal, or are finite with
/// `|actual - expected| <= atol + rtol * |expected|` in `f64`. A number of [`ulps`](Self::ulps) adds
/// to that bound. Booleans and text pass only when equal. So do integers, unless
/// [`exact_integers`](Self::exact_integers) is turned off.
///
/// | | `rtol` | `atol` | NaN against NaN | complex numbers | dtypes |
/// | --- | --- | --- | --- | --- | --- |
/// | [`new`](Self::new) | 1e-6 | 1e-6 | passes | must be equal | must match |
/// | [`exact`](Self::exact) | 0 | 0 | passes | must be equal | must match |
/// | [`torch`](Self::torch) | by dtype | by dtype | fails | within tolerance | must match |
/// | [`numpy`](Self::numpy) | 1e-7 | 0 | passes | within tolerance | may differ |
///
/// ```
/// use core_tensor::{DType, Tolerance};
///
/// let tolerance = Tolerance::torch().atol(1e-3).equal_nan(true);
/// assert_eq!(tolerance.rtol_for(DType::BF16), 1.6e-2);
/// assert_eq!(tolerance.atol_for(DType::BF16), 1e-3);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tolerance {
    /// `None` stands for torch's default, which depends on the dtype.
    atol: Option<f64>,
    rtol: Option<f64>,
    pub(super) ulps: f64,
    pub(super) equal_nan: bool,
    pub(super) exact_integers: bool,
    pub(super) exact_complex: bool,
    pub(super) check_dtype: bool,
}

impl Tolerance {
    /// Creates the default tolerance, in which `atol` and `rtol` are both 1e-6.
    ///
    /// ```
    /// use core_tensor::{Tolerance, assert_close};
    ///
    /// assert_close!(1.000_001, 1.0, Tolerance::new());
    /// ```
    pub const fn new() -> Self {
        Self {
            atol: Some(1e-6),
            rtol: Some(1e-6),
            ulps: 0.0,
            equal_nan: true,
            exact_integers: true,
            exact_complex: true,
            check_dtype: true,
        }
    }

    /// Creates a tolerance that passes only equal values. It takes -0.0 for 0.0, and NaN for NaN;
    /// to compare bits, use [`Tensor::is_identical`](crate::Tensor::is_identical).
    ///
    /// ```
    /// use core_tensor::{Tolerance, compare_values};
    ///
    /// assert!(!compare_values(&(0.1 + 0.2), &0.3, &Tolerance::exact())?.passed());
    /// # Ok::<(), core_tensor::Error>(())
    /// ```
    pub const fn exact() -> Self {
        Self::new().atol(0.0).rtol(0.0)
    }

    /// Creates the default tolerance of `torch.testing.assert_close`, whose bounds depend on the
    /// dtype. If the dtypes differ, the looser bounds apply.
    ///
    /// | dtype | `rtol` | `atol` |
    /// | --- | --- | --- |
    /// | float16 | 1e-3 | 1e-5 |
    /// | bfloat16 | 1.6e-2 | 1e-5 |
    /// | float32, complex64 | 1.3e-6 | 1e-5 |
    /// | float64, complex128 | 1e-7 | 1e-7 |
    /// | any other | 0 | 0 |
    ///
    /// ```
    /// use core_tensor::{Tolerance, compare_values};
    ///
    /// assert!(compare_values(&1.000_005_f32, &1.0_f32, &Tolerance::torch())?.passed());
    /// assert!(!compare_values(&1.000_005_f64, &1.0_f64, &Tolerance::torch())?.passed());
    /// # Ok::<(), core_tensor::Error>(())
    /// ```
    pub const fn torch() -> Self {
        Self {
            atol: None,
            rtol: None,
            ..Self::new().equal_nan(false).exact_complex(false)
        }
    }

    /// Creates the default tolerance of `numpy.testing.assert_allclose`: `rtol` is 1e-7, `atol` is
    /// 0, and the dtypes may differ.
    ///
    /// ```
    /// use core_tensor::{Tolerance, assert_close};
    ///
    /// assert_close!([0.5_f32], [0.5_f64], Tolerance::numpy());
    /// ```
    pub const fn numpy() -> Self {
        Self::exact()
            .rtol(1e-7)
            .exact_complex(false)
            .check_dtype(false)
    }

    /// Sets the absolute tolerance for every dtype. The default is 1e-6.
    #[must_use]
    pub const fn atol(mut self, atol: f64) -> Self {
        self.atol = Some(atol);
        self
    }

    /// Sets the tolerance relative to the expected value, for every dtype. The default is 1e-6.
    #[must_use]
    pub const fn rtol(mut self, rtol: f64) -> Self {
        self.rtol = Some(rtol);
        self
    }

    /// Sets the tolerance in units in the last place (ULPs), which is 0 by default. It also sets
    /// `atol` and `rtol` to 0. If you set those afterwards, the three add up.
    ///
    /// One ULP is the step between neighbouring floats at the expected value, in the coarser of the
    /// two dtypes. So a correctly rounded cast is within 0.5, and one that truncates is not.
    ///
    /// ```
    /// use core_tensor::{assert_close, half::bf16};
    ///
    /// assert_close!(1.0_f32.next_up(), 1.0_f32, ulps = 1.0);
    /// assert_close!(bf16::from_f32(0.3), 0.3_f32, ulps = 0.5, check_dtype = false);
    /// ```
    #[must_use]
    pub const fn ulps(mut self, ulps: f64) -> Self {
        self.ulps = ulps;
        self.atol(0.0).rtol(0.0)
    }

    /// Sets whether integers must be equal, as they must by default. If not, `atol` and `rtol`
    /// apply to them too, which suits pixels and quantised weights.
    #[must_use]
    pub const fn exact_integers(mut self, exact_integers: bool) -> Self {
        self.exact_integers = exact_integers;
        self
    }

    /// Sets whether NaN against NaN passes. It does by default, except under
    /// [`torch`](Self::torch).
    #[must_use]
    pub const fn equal_nan(mut self, equal_nan: bool) -> Self {
        self.equal_nan = equal_nan;
        self
    }

    /// Sets whether complex numbers must be equal. They must by default, except under
    /// [`torch`](Self::torch) and [`numpy`](Self::numpy). If not, the rule for floats applies, with
    /// the modulus as the absolute value.
    #[must_use]
    pub const fn exact_complex(mut self, exact_complex: bool) -> Self {
        self.exact_complex = exact_complex;
        self
    }

    /// Sets whether tensors of different dtypes fail, whatever their values. They do by default,
    /// except under [`numpy`](Self::numpy).
    #[must_use]
    pub const fn check_dtype(mut self, check_dtype: bool) -> Self {
        self.check_dtype = check_dtype;
        self
    }

    /// Returns the absolute tolerance for tensors of `dtype`.
    pub fn atol_for(&self, dtype: DType) -> f64 {
        self.atol.unwrap_or(match dtype {
            DType::F16 | DType::BF16 | DType::F32 | DType::C64 => 1e-5,
            DType::F64 | DType::C128 => 1e-7,
            _ => 0.0,
        })
    }

    /// Returns the relative tolerance for tensors of `dtype`.
    pub fn rtol_for(&self, dtype: DType) -> f64 {
        self.rtol.unwrap_or(match dtype {
            DType::F16 => 1e-3,
            DType::BF16 => 1.6e-2,
            DType::F32 | DType::C64 => 1.3e-6,
            DType::F64 | DType::C128 => 1e-7,
            _ => 0.0,
        })
    }

    /// Checks the settings, so that a mistake shows before any file is opened. Every comparison
    /// checks them too.
    ///
    /// ```
    /// assert!(core_tensor::Tolerance::new().atol(-1.0).validate().is_err());
    /// ```
    ///
    /// # Errors
    /// A tolerance is negative or NaN.
    pub fn validate(&self) -> Result<()> {
        for (name, value) in [
            ("atol", self.atol),
            ("rtol", self.rtol),
            ("ulps", Some(self.ulps)),
        ] {
            if let Some(value) = value.filter(|value| value.is_nan() || *value < 0.0) {
                return Err(Error::invalid_argument(format_args!(
                    "{name} must be 0 or more, not {value}"
                )));
            }
        }
        Ok(())
    }
}

impl Default for Tolerance {
    fn default() -> Self {
        Self::new()
    }
}
