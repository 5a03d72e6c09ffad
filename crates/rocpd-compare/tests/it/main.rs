//! Tests through the public API. `examples/data/rocpd-compare/generate.py` wrote the fixtures.

mod check;
mod csv;
mod damage;
mod database;
mod diff;
mod inputs;
mod json;
mod limits;
mod pairing;
mod public_api;
mod short_names;
mod summary;
mod support;
mod threads;
mod untouched;
