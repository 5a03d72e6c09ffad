//! From bytes to records.
//!
//! A file is cut into [`pieces`] of whole lines. Any thread can turn a piece into a [`Block`],
//! with the [`scanner`] for lines as the plugin writes them and [`mod@line`] for all others.
//! [`context`] then takes a file's blocks in order and adds what depends on earlier lines.

mod block;
mod context;
mod duplicates;
mod line;
mod line_breaks;
mod load;
mod logs;
mod options;
mod parse;
mod pieces;
mod reader;
mod role;
mod scan;
mod scanner;
mod warm_up;

pub(crate) use block::Block;
pub(crate) use context::Fault;
pub(crate) use duplicates::FirstRecords;
pub(crate) use load::{read_each, read_one, resolve_last};
pub(crate) use logs::Input;
pub use logs::Logs;
pub use options::ReadOptions;
pub use reader::Reader;
pub(crate) use scan::{Scan, Sink};
