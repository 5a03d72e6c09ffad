//! How to find what slows a training job down, from the command line and from Rust.
//!
//! [export-formats]: crate::guide::formats
//! [gauges]: crate::guide::formats#prometheus
//! [limits]: ../../core_tensor/guide/limits/index.html
//! [performance]: crate::guide#in-the-repository
//! [report-picture]: data:image/svg+xml,%3Csvg%20xmlns='http://www.w3.org/2000/svg'%20height='0'/%3E
//! [straggler-rules]: crate::guide::stragglers
//!
// rustdoc copies no pictures, so the page's own is replaced by an empty one.
#![doc = include_str!("../guide/inspector-log.md")]
//!
//! ## In the repository
//!
//! These files are in the project's repository, and not in this package.
//!
//! | File | Content |
//! | --- | --- |
//! | `docs/images/inspector-log-report.png` | a picture of the HTML report |
//! | `docs/performance.md` | the measured speeds, and their method |

/// The rules by which processes, links and stages are blamed, and how often they are right.
///
/// [stragglers-command]: crate::guide#stragglers
///
#[doc = include_str!("../guide/inspector-log-stragglers.md")]
pub mod stragglers {}

/// The columns, trace events and gauges that an export writes.
///
#[doc = include_str!("../guide/formats/inspector-log-export.md")]
pub mod formats {}
