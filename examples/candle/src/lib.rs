//! What the three programs and the tests share. Copy the files that you need.

mod adam;
mod block;
mod convert;
mod weights;

pub use adam::Adam;
pub use block::Block;
pub use convert::{from_candle, to_candle};
pub use weights::{
    Weights, check_gradients, check_loss_fell, load_weights, named_weights, seed_weights,
};

/// The manual's page, so that its code is tested.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/candle.md")]
struct Manual;
