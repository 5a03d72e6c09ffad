//! Tests through the public API. `examples/data/rocpd-compare/generate.py` wrote the fixtures.

mod check;
mod counters;
mod csv;
mod damage;
mod database;
mod diff;
mod doubts;
mod folders;
mod gate;
mod inputs;
mod json;
mod kernel_stats;
mod limits;
mod pairing;
mod public_api;
mod repeats;
mod runs;
mod selection;
mod short_names;
mod summary;
mod support;
mod threads;
mod untouched;
mod wall_time;
