//! How to get from simulated scenes to training batches, and from a model to scored rollouts.
//!
//! [cache-format]: crate::guide::formats#cache
//! [candle]: crate::guide#in-the-repository
//! [file-formats]: crate::guide::formats
//! [job-array]: crate::guide#in-the-repository
//! [limits]: ../../core_tensor/guide/limits/index.html
//! [performance]: crate::guide#in-the-repository
//! [python-loader]: crate::guide::python
//! [statistics-format]: crate::guide::formats#statistics
//! [tokenizers]: crate::guide::tokenizers
//! [tokenizers-tried]: crate::guide::tokenizers#what-is-not-verified
//!
#![doc = include_str!("../guide/dualrate-data.md")]
//!
//! ## In the repository
//!
//! These files are in the project's repository, and not in this package.
//!
//! | File | Content |
//! | --- | --- |
//! | `docs/candle.md` | programs that train a model in Rust |
//! | `docs/performance.md` | the measured speeds, and their method |
//! | `examples/python/dualrate_batches.py` | the Python loader |
//! | `examples/slurm/dualrate-cache.sbatch` | a Slurm job array that builds a cache |

/// How to feed a PyTorch training loop, on one rank or many.
///
/// [cache-format]: crate::guide::formats#cache
/// [choosing-scenes]: crate::guide#choosing-scenes
/// [python-source]: crate::guide#in-the-repository
/// [rollouts-and-their-scores]: crate::guide#rollouts-and-their-scores
/// [samples-and-batches]: crate::guide#samples-and-batches
///
#[doc = include_str!("../guide/dualrate-python.md")]
pub mod python {}

/// How to export your model's tokenizer, and when the fast path applies to it.
///
#[doc = include_str!("../guide/dualrate-tokenizers.md")]
pub mod tokenizers {}

/// The files that this crate reads and writes.
///
/// [samples-and-batches]: crate::guide#samples-and-batches
///
#[doc = include_str!("../guide/formats/dualrate-data.md")]
pub mod formats {}
