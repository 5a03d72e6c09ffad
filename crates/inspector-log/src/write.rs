//! From records and reports to files.

mod csv;
pub(crate) mod export;
#[cfg(feature = "html")]
pub(crate) mod html;
mod instances;
mod lanes;
#[cfg(feature = "parquet")]
mod parquet;
mod prometheus;
mod table;
mod trace;

/// Goes up if a column or field of an export changes its meaning. New ones may be added without.
const FORMAT_VERSION: u32 = 1;
