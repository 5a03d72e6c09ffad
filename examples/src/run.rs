//! The flags and exit statuses of every binary.

use std::fmt::Display;
use std::num::NonZeroUsize;
use std::process::ExitCode;

use core_tensor::{Error, ErrorKind, Result};
use serde::Serialize;
use serde_json::json;

use crate::output::is_closed_stdout;
use crate::progress::clear_progress_bar;
use crate::threads::start_threads;
use crate::{note, print, print_json};

/// The flags of every command.
#[derive(Clone, Copy, Debug, clap::Args)]
#[command(about = None, long_about = None)]
#[non_exhaustive]
pub struct Common {
    /// Print one JSON document instead of text
    #[arg(long, global = true, display_order = 900)]
    pub json: bool,

    /// Number of threads [default: one per core]
    #[arg(long, global = true, value_name = "N", display_order = 901)]
    pub threads: Option<NonZeroUsize>,
}

impl Common {
    /// Prints a command's result: `document` with `--json`, and otherwise the text for people.
    ///
    /// # Errors
    /// Standard output cannot be written.
    pub fn show<T: Display>(
        &self,
        document: &impl Serialize,
        text: impl FnOnce() -> T,
    ) -> Result<()> {
        if self.json {
            print_json(document)
        } else {
            print(text())
        }
    }
}

/// What a command that could run says of the data.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(clippy::exhaustive_enums, reason = "there is no third verdict")]
pub enum Verdict {
    /// Exit status 0.
    Passed,
    /// Exit status 1.
    Failed,
}

impl From<bool> for Verdict {
    fn from(passed: bool) -> Self {
        if passed { Self::Passed } else { Self::Failed }
    }
}

/// Runs a command on the requested threads, prints its error if any, and gives the exit status:
/// 0 passed, 1 the data failed a check, 2 could not run.
pub fn run(common: &Common, command: impl FnOnce() -> Result<Verdict>) -> ExitCode {
    #[cfg(unix)]
    {
        // The work matters more than clearing up after a signal that may never come.
        _ = crate::signals::handle_signals();
    }
    let outcome = start_threads(common.threads).and_then(|()| command());
    clear_progress_bar();
    match outcome {
        Ok(Verdict::Passed) => ExitCode::SUCCESS,
        Ok(Verdict::Failed) => ExitCode::from(1),
        Err(error) if is_closed_stdout(&error) => ExitCode::SUCCESS,
        Err(error) => stop(common, &error),
    }
}

/// Data that stops the work has failed a check, so a script still gets its document.
fn stop(common: &Common, error: &Error) -> ExitCode {
    note(format_args!("error: {error}"));
    if error.kind() != ErrorKind::FailedCheck {
        return ExitCode::from(2);
    }
    if common.json
        && let Err(unprinted) = print_json(&json!({"passed": false, "error": error.to_string()}))
    {
        return stop(common, &unprinted);
    }
    ExitCode::from(1)
}
