//! The records that every format is read into.

mod copy;
mod counter;
mod dispatch;
mod format;
mod kernel_stats;
mod launch;
mod process;
mod profile;
mod runs;
mod span;

pub use copy::{CopyDirection, MemoryCopy};
pub(crate) use counter::Counter;
pub use dispatch::Dispatch;
pub(crate) use dispatch::Label;
pub use format::Format;
pub(crate) use kernel_stats::KernelStats;
pub(crate) use launch::{Launch, Reference, Segments, Symbol, flattened};
pub use process::Process;
pub use profile::Profile;
pub(crate) use runs::Runs;
pub use span::Flaw;
pub(crate) use span::{Cell, Span};
