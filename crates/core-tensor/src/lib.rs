//! [guide]: crate::guide
//!
#![doc = include_str!("../README.md")]

#[cfg(target_endian = "big")]
compile_error!("core-tensor keeps tensors little-endian, and needs a little-endian machine");

mod analyse;
mod error;
mod escape;
mod json_float;
mod model;

#[cfg(feature = "files")]
mod read;
#[cfg(feature = "files")]
mod write;

#[cfg(all(doc, not(doctest)))]
pub mod guide;
#[cfg(feature = "io")]
pub mod io;
#[cfg(feature = "random")]
pub mod random;
#[cfg(feature = "io")]
#[doc(hidden)]
pub mod support;

pub use half;
#[cfg(feature = "ndarray")]
pub use ndarray;

pub use analyse::{Comparison, Mismatch, Tolerance, compare, compare_values};
pub use error::{Error, ErrorKind, Position, Result};
pub use escape::escape_controls;
pub use json_float::JsonFloat;
pub use model::{DType, Element, Scalar, Shape, Tensor, TensorView, ToTensor};
#[cfg(feature = "numpy-writer")]
pub use write::NpzWriter;

#[cfg(feature = "files")]
pub use {
    analyse::{DiffOptions, DiffReport, Hint, Outcome, compare_stored, diff, diff_tensors},
    read::{Format, StoredTensor, TensorFile, torch},
    write::SafetensorsWriter,
};
