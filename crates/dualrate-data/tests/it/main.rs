//! Tests of the public API. Expected values come from `fixtures/generate.py`, or are worked out
//! beside the test.

mod archives;
mod bpe;
mod cache;
mod cache_files;
mod check;
mod damage;
mod epoch;
mod fast_path;
mod limits;
mod loader;
mod profile;
mod public_api;
mod resume;
mod rollout;
mod samples;
mod scene_files;
mod selection;
mod statistics;
mod stored_formats;
mod support;
mod text;
mod tokenizer;
