//! The text of a frame, digit for digit as Python writes it.

mod decimal;
mod frame;

pub(crate) use decimal::{Decimal, Fixed};
pub(crate) use frame::{Motion, shows_rotation};
