#![doc = include_str!("../README.md")]

mod error;
mod escape;
mod json_float;

#[cfg(feature = "io")]
pub mod io;
#[cfg(feature = "random")]
pub mod random;

pub use error::{Error, ErrorKind, Position, Result};
pub use escape::escape_controls;
pub use json_float::JsonFloat;
