//! The integration tests of `core-tensor`.

mod assert_close;
mod compare;
mod convert;
#[cfg(feature = "io")]
mod support;
mod tensor;
mod tolerances;

#[cfg(feature = "files")]
mod diff_report;
#[cfg(feature = "files")]
mod files;
#[cfg(feature = "io")]
mod io;
#[cfg(all(feature = "files", feature = "ndarray"))]
mod public_api;
#[cfg(feature = "random")]
mod random;
#[cfg(feature = "numpy-writer")]
mod write_numpy;

/// Property tests draw the same cases in every run.
fn seeded(cases: u32) -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases,
        rng_seed: proptest::test_runner::RngSeed::Fixed(0),
        failure_persistence: None,
        ..Default::default()
    }
}
