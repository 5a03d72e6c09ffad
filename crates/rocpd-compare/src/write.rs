//! From reports to CSV and to table cells.

mod cells;
mod kernel_stats;
mod kernel_trace;
mod short_names;

pub use short_names::shorten_names;
