//! The guide: how to check, pack and sample the fields that a neural operator is trained on.
//!
//! [configuration]: crate::guide::config
//! [datasets]: crate::guide::datasets
//! [field-data's files]: crate::guide::formats
//! [limits]: ../../core_tensor/guide/limits/index.html
//! [scores]: crate::guide::scores
//! [verified datasets]: crate::guide::datasets#what-is-verified
//!
#![doc = include_str!("../guide/field-data.md")]

/// How to prepare a published PDE dataset, and train on its whole fields.
///
/// [field-data]: crate::guide
/// [queries]: crate::guide#train
/// [scores]: crate::guide::scores
///
#[doc = include_str!("../guide/field-datasets.md")]
pub mod datasets {}

/// How to score predictions in the figures that papers use, and plot them.
///
/// [field-data]: crate::guide
/// [plot]: data:image/svg+xml,%3Csvg%20xmlns='http://www.w3.org/2000/svg'%20width='600'%20height='24'%3E%3Ctext%20y='16'%20fill='gray'%3EThe%20picture%20is%20docs/images/field-data-plot.png%20in%20the%20repository.%3C/text%3E%3C/svg%3E
///
#[doc = include_str!("../guide/field-scores.md")]
pub mod scores {}

/// How to read a YAML configuration with the values that PyYAML gives.
///
/// [field-data]: crate::guide
///
#[doc = include_str!("../guide/field-config.md")]
pub mod config {}

/// The layout of the files that this crate writes.
///
#[doc = include_str!("../guide/formats.md")]
pub mod formats {}
