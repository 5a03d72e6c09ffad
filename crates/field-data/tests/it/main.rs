//! The integration tests of `field-data`. The scripts in `tests/fixtures` make their data.

mod check;
mod config;
mod damage;
mod gather;
mod grids;
mod json;
mod limits;
mod normalisers;
#[cfg(feature = "plot")]
mod plot;
mod public_api;
mod schedule;
mod score;
mod slices;
mod stacks;
mod stored;
mod support;
mod transform;
mod waves;
