//! From graphs and reports to files.

mod compact;
mod convert;
mod export;
mod report;

pub use compact::{CompactWriter, ConvertOptions, ConvertReport};
pub use convert::convert;
