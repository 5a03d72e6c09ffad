//! The records that every format is read into.

mod copy;
mod dispatch;
mod launch;
mod process;
mod profile;
mod span;

pub use copy::{CopyDirection, MemoryCopy};
pub use dispatch::Dispatch;
pub(crate) use dispatch::Label;
pub(crate) use launch::{Launch, Reference, Symbol};
pub use process::Process;
pub use profile::{Format, Profile};
pub use span::Flaw;
pub(crate) use span::{Cell, Span};
