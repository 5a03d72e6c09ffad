//! Ends the process tidily on Ctrl-C, on Slurm's SIGTERM, and when memory runs out.

use std::io;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, mpsc};
use std::thread;

use core_tensor::io::remove_unfinished_files;
use signal_hook::consts::{SIGABRT, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;
use signal_hook::{flag, low_level};

use crate::progress::clear_progress_bar;

/// The thread only removes files.
const STACK_BYTES: usize = 256 << 10;

/// Installs the handlers. If that fails, the signals keep their usual effect.
pub(crate) fn handle_signals() -> io::Result<()> {
    // Rust says that an allocation failed, and aborts. To a script, that is "could not run".
    flag::register_conditional_shutdown(SIGABRT, 2, Arc::new(AtomicBool::new(true)))?;

    // A flag would never reach work that waits on a pipe, so a thread of its own clears up. It is
    // started first, since a signal that is caught with nobody listening would be lost.
    let (sender, receiver) = mpsc::channel();
    thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(move || receiver.recv().map(end_on_first))?;
    _ = sender.send(Signals::new([SIGINT, SIGTERM])?);
    Ok(())
}

fn end_on_first(mut signals: Signals) {
    if let Some(signal) = signals.forever().next() {
        let _no_new_files = remove_unfinished_files();
        clear_progress_bar();
        _ = low_level::emulate_default_handler(signal);
    }
}
