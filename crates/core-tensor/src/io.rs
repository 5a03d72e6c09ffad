//! File plumbing that the Assay crates share: compressed and BOM-marked text, atomic writes,
//! progress, and the division of work among jobs. Needs the feature `io`.

pub(crate) mod atomic_file;
mod csv_safe;
mod decompress;
pub(crate) mod destination;
pub(crate) mod find_files;
pub(crate) mod identity;
mod look_alikes;
mod monitor;
mod python_float;
mod read_at;
mod read_line;
pub(crate) mod scratch;
mod shard;
mod text_reader;

pub use atomic_file::AtomicFile;
pub use csv_safe::csv_safe;
#[cfg(feature = "files")]
pub(crate) use decompress::Compression;
pub use decompress::decompress;
pub use find_files::find_files;
pub(crate) use look_alikes::{HEAD_LEN, refuse_look_alike};
pub use monitor::{Monitor, Progress, Tracker, Unit};
pub use python_float::PythonFloat;
pub use read_at::read_exact_at;
pub use read_line::read_line;
pub use scratch::remove_unfinished_files;
pub use shard::Shard;
pub use text_reader::TextReader;
