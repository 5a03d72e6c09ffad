//! The records that every format is read into.

mod copy;
mod dispatch;
mod format;
mod launch;
mod process;
mod profile;
mod span;

pub use copy::{CopyDirection, MemoryCopy};
pub use dispatch::Dispatch;
pub(crate) use dispatch::Label;
pub use format::Format;
pub(crate) use launch::{Launch, Reference, Symbol};
pub use process::Process;
pub use profile::Profile;
pub use span::Flaw;
pub(crate) use span::{Cell, Span};
