//! From records and reports to files.

mod csv;
pub(crate) mod export;
#[cfg(feature = "html")]
pub(crate) mod html;
mod instances;
#[cfg(feature = "parquet")]
mod parquet;
mod table;
mod trace;
