//! Tests of the public API. Expected values come from arithmetic, or from NumPy where stated.

mod batches;
mod compare;
mod damage;
mod export;
mod formats;
#[cfg(feature = "html")]
mod html;
mod inputs;
mod limits;
mod lines;
mod public_api;
mod ranks;
mod stragglers;
mod summary;
mod support;
mod threads;
