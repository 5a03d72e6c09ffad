//! The integration tests of `field-data`. `tests/fixtures/generate.py` makes their data.

mod check;
mod config;
mod damage;
mod gather;
mod json;
mod limits;
#[cfg(feature = "plot")]
mod plot;
mod public_api;
mod schedule;
mod score;
mod stored;
mod support;
mod transform;
