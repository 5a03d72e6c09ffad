//! The integration tests of `core-tensor`.

#[cfg(feature = "random")]
mod random;
