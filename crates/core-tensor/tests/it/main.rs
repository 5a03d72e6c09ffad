//! The integration tests of `core-tensor`.

mod assert_close;
mod compare;
#[cfg(feature = "io")]
mod support;
mod tensor;

#[cfg(feature = "files")]
mod files;
#[cfg(feature = "io")]
mod io;
#[cfg(all(feature = "files", feature = "ndarray"))]
mod public_api;
#[cfg(feature = "random")]
mod random;

/// Property tests draw the same cases in every run.
fn seeded(cases: u32) -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases,
        rng_seed: proptest::test_runner::RngSeed::Fixed(0),
        failure_persistence: None,
        ..Default::default()
    }
}
