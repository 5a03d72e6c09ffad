//! From profiles to reports.

pub(crate) mod check;
pub(crate) mod diff;
pub(crate) mod groups;
pub(crate) mod kernels;
pub(crate) mod statistics;
pub(crate) mod summary;
mod usable;
