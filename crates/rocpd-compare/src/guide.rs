//! How to read, check, summarise and compare profiles, from the command line and from Rust.
//!
//! [gating]: crate::guide::gate
//! [limits]: ../../core_tensor/guide/limits/index.html
//! [performance]: crate::guide#in-the-repository
//! [repeats]: crate::guide::gate#repeats
//!
#![doc = include_str!("../guide/rocpd-compare.md")]
//!
//! ## In the repository
//!
//! These files are in the project's repository, and not in this package.
//!
//! | File | Content |
//! | --- | --- |
//! | `docs/performance.md` | the measured speeds, and their method |

/// How to fail a CI job when a change slows the kernels down, and how often that is right.
///
/// [diff-command]: crate::guide#diff
/// [diff-json]: crate::guide#json
/// [diff-rule]: crate::guide#the-rule
/// [main-page]: crate::guide
/// [several-runs]: crate::guide#several-runs-in-one-folder
/// [summary-command]: crate::guide#summary
///
#[doc = include_str!("../guide/rocpd-gate.md")]
pub mod gate {}
