//! What the binaries share: common flags, exit statuses, output, tables and progress bars.
//!
//! This library is no public API; depend on the six crates instead.

mod allocator;
#[cfg(doctest)]
mod manual;
mod output;
mod progress;
mod run;
#[cfg(unix)]
mod signals;
mod table;
mod threads;

pub use allocator::keep_freed_memory;
pub use core_tensor::support::words;
pub use output::{note, print, print_json, stdout, unless_stdout_closed, warn};
pub use progress::progress_bar;
pub use run::{Common, Verdict, run};
pub use table::{Column, Table, left, right};
