//! Tests through the public API. The `.pt` files come from `tests/fixtures/generate.py`.

mod batches;
mod blocks;
mod checks;
mod compact;
mod damage;
mod describe;
mod duplicates;
mod edge_properties;
mod everyday;
mod folders;
mod forge;
mod layouts;
mod limits;
mod merge;
mod parity;
mod poses;
mod public_api;
mod records;
mod schemas;
mod selection;
mod support;
mod training;
mod validation;
