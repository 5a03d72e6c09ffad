//! From reports to CSV, Markdown and table cells.

mod cells;
mod kernel_stats;
mod kernel_trace;
mod labels;
mod markdown;
mod short_names;

pub use short_names::shorten_names;
