//! The guide: how to compare tensors, from the command line and in your own tests.
//!
//! [limits]: crate::guide::limits
//! [stored formats]: crate::guide::formats
//! [tensor files]: crate::guide::tensor_files
//! [verified formats]: crate::guide::tensor_files#what-has-been-verified
//!
#![doc = include_str!("../guide/core-tensor.md")]

/// The files that open, the names of their tensors, and what is left out.
///
/// [core-tensor]: crate::guide
/// [limits]: crate::guide::limits
///
#[doc = include_str!("../guide/tensor-files.md")]
pub mod tensor_files {}

/// The limits of every Assay crate, and how each treats input and output.
///
#[doc = include_str!("../guide/limits.md")]
pub mod limits {}

/// The formats that the Assay crates store, and their versions.
///
/// [batch]: #pages-of-the-other-crates
/// [cache]: #pages-of-the-other-crates
/// [compact graphs]: #pages-of-the-other-crates
/// [dualrate-data's files]: #pages-of-the-other-crates
/// [duplicates]: #pages-of-the-other-crates
/// [exports]: #pages-of-the-other-crates
/// [field-data's files]: #pages-of-the-other-crates
/// [graph report]: #pages-of-the-other-crates
/// [names and order]: crate::guide::tensor_files#names-and-order
/// [resume point]: #pages-of-the-other-crates
/// [schema files]: #pages-of-the-other-crates
/// [statistics]: #pages-of-the-other-crates
///
#[doc = include_str!("../guide/formats.md")]
///
/// ## Pages of the other crates
///
/// A format that another crate writes is described in the module `guide` of that crate.
pub mod formats {}
