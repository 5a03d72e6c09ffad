//! The assertion for users' tests.

/// Asserts that two numbers, slices, ndarray arrays or tensors are close, like
/// `torch.testing.assert_close`.
///
/// The arguments are the actual and the expected value, each any [`ToTensor`](crate::ToTensor).
/// The tolerance is [`Tolerance::torch`](crate::Tolerance::torch), changed by any of its setters
/// written as `name = value`; or else a third argument. A format string may follow either.
///
/// ```
/// use core_tensor::{Tolerance, assert_close};
///
/// let actual = vec![0.1_f32 + 0.2, 1.0];
/// assert_close!(actual, [0.3_f32, 1.0]);
/// assert_close!(actual, [0.31_f32, 1.0], atol = 0.02, rtol = 0.0);
/// assert_close!(actual, [0.31_f32, 1.0], atol = 0.02, "layer {}", 7);
/// assert_close!(actual, [0.3_f64, 1.0], Tolerance::numpy(), "layer {}", 7);
/// ```
///
/// # Panics
/// If they are not close, with a message like this:
///
/// ```text
/// `actual` is not close to `expected`: 1 of 4 elements differ (25%) beyond atol 1e-5 and rtol 1.3e-6
/// greatest absolute difference: 0.5 at [1, 0]: 3.5, expected 3.0
/// greatest relative difference: 0.167 at [1, 0]: 3.5, expected 3.0
/// least atol that passes: 0.4999961
/// relative L2 error: 0.0913, cosine: 0.997364949
/// ```
#[macro_export]
macro_rules! assert_close {
    // Takes the settings one at a time, since a message may follow them.
    (@settings $actual:expr, $expected:expr, $tolerance:expr, $setting:ident = $value:expr $(, $($rest:tt)*)?) => {
        $crate::assert_close!(@settings $actual, $expected, $tolerance.$setting($value) $(, $($rest)*)?)
    };
    (@settings $($arguments:tt)*) => {
        $crate::assert_close!($($arguments)*)
    };
    ($actual:expr, $expected:expr $(,)?) => {
        $crate::assert_close!($actual, $expected, $crate::Tolerance::torch())
    };
    ($actual:expr, $expected:expr, $setting:ident = $($rest:tt)+) => {
        $crate::assert_close!(@settings $actual, $expected, $crate::Tolerance::torch(), $setting = $($rest)+)
    };
    ($actual:expr, $expected:expr, $message:literal $($rest:tt)*) => {
        $crate::assert_close!($actual, $expected, $crate::Tolerance::torch(), $message $($rest)*)
    };
    ($actual:expr, $expected:expr, $tolerance:expr $(,)?) => {
        $crate::assert_close!(
            $actual,
            $expected,
            $tolerance,
            "`{}` is not close to `{}`",
            ::core::stringify!($actual),
            ::core::stringify!($expected),
        )
    };
    ($actual:expr, $expected:expr, $tolerance:expr, $($message:tt)+) => {
        match $crate::compare_values(&$actual, &$expected, &$tolerance) {
            ::core::result::Result::Ok(comparison) => {
                ::core::assert!(comparison.passed(), "{}: {}", ::core::format_args!($($message)+), comparison)
            }
            ::core::result::Result::Err(error) => ::core::panic!("{}", error),
        }
    };
}
