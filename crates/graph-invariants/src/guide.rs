//! How to check, shrink and batch a graph dataset, from the command line and from Rust.
//!
//! [cluster]: crate::guide#in-the-repository
//! [cluster-graphs]: crate::guide#in-the-repository
//! [compact-format]: crate::guide::format
//! [core-tensor]: ../../core_tensor/guide/index.html
//! [duplicates]: crate::guide::exploring#duplicates
//! [exploring]: crate::guide::exploring
//! [limits]: ../../core_tensor/guide/limits/index.html
//! [performance]: crate::guide#in-the-repository
//! [pickles]: ../../core_tensor/guide/tensor_files/index.html#pickles
//! [schema-files]: crate::guide::exploring#schema-files
//! [training]: crate::guide::training
//!
#![doc = include_str!("../guide/graph-invariants.md")]
//!
//! ## In the repository
//!
//! These files are in the project's repository, and not in this package.
//!
//! | File | Content |
//! | --- | --- |
//! | `docs/candle.md` | programs that train a model in Rust |
//! | `docs/cluster.md` | running on a cluster |
//! | `docs/performance.md` | the measured speeds, and their method |
//! | `examples/python/compact_graphs.py` | the Python reader of compact datasets |

/// How to see what a dataset holds, write a schema for it, and find repeated graphs.
///
/// [checks]: crate::guide#checks
/// [datasets]: crate::guide#datasets
///
#[doc = include_str!("../guide/graph-exploring.md")]
pub mod exploring {}

/// How to train on a dataset, in PyTorch Geometric or in Rust.
///
/// [candle]: crate::guide#in-the-repository
/// [convert-and-export]: crate::guide#convert-and-export
/// [python-reader]: crate::guide#in-the-repository
///
#[doc = include_str!("../guide/graph-training.md")]
pub mod training {}

/// The bytes of a compact dataset, for those who write a reader of their own.
///
/// [python-reader]: crate::guide#in-the-repository
///
#[doc = include_str!("../guide/formats/compact-graphs.md")]
pub mod format {}
