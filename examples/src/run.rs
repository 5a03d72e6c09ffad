//! The flags and exit statuses of every binary.

use std::io;
use std::num::NonZeroUsize;
use std::process::ExitCode;

use core_tensor::{Error, ErrorKind, Result};

use crate::note;
use crate::progress::clear_progress_bar;

/// Far more threads than any machine has cores would only exhaust the process limit.
const MAX_THREADS: usize = 4096;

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
    let outcome = start_threads(common.threads).and_then(|()| command());
    clear_progress_bar();
    match outcome {
        Ok(Verdict::Passed) => ExitCode::SUCCESS,
        Ok(Verdict::Failed) => ExitCode::from(1),
        Err(error) if error.io_kind() == Some(io::ErrorKind::BrokenPipe) => ExitCode::SUCCESS,
        Err(error) => {
            note(format_args!("error: {error}"));
            match error.kind() {
                ErrorKind::FailedCheck => ExitCode::from(1),
                _ => ExitCode::from(2),
            }
        }
    }
}

fn start_threads(count: Option<NonZeroUsize>) -> Result<()> {
    let Some(count) = count else {
        return Ok(());
    };
    if count.get() > MAX_THREADS {
        return Err(Error::invalid_argument(format_args!(
            "--threads {count} is above the limit of {MAX_THREADS}"
        )));
    }
    rayon::ThreadPoolBuilder::new()
        .num_threads(count.get())
        .build_global()
        .map_err(|error| Error::invalid_argument(error).context("--threads"))
}
