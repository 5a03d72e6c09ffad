//! From profiles to reports.

mod calls;
pub(crate) mod check;
pub(crate) mod diff;
pub(crate) mod gate;
pub(crate) mod groups;
pub(crate) mod kernels;
pub(crate) mod resources;
pub(crate) mod select;
pub(crate) mod statistics;
pub(crate) mod summary;
mod usable;
