//! Tests of the public API. Expected values come from arithmetic, or from NumPy where stated.

mod batches;
mod blame;
mod compare;
mod damage;
mod export;
mod formats;
#[cfg(feature = "html")]
mod html;
mod inputs;
mod limits;
mod lines;
mod links;
mod prometheus;
mod public_api;
mod ranks;
mod simulation;
mod stragglers;
mod summary;
mod support;
mod threads;
