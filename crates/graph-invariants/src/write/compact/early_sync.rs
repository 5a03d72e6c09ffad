//! Lets the disk catch up while a file is written, so that its final sync has little to wait for.

use std::fs::File;
use std::io;
use std::thread::{self, JoinHandle};

/// A sync starts once this much has been added since the last one started.
const STEP_BYTES: u64 = 2 << 20;

/// A sync only waits, so it gets a thread of its own and leaves the pool to the graphs.
#[derive(Debug, Default)]
pub(super) struct EarlySync {
    running: Option<JoinHandle<io::Result<()>>>,
    len_at_start: u64,
}

impl EarlySync {
    /// Notes that `file` has grown to about `len` bytes.
    pub(super) fn advance(&mut self, file: &File, len: u64) -> io::Result<()> {
        let is_idle = self.running.as_ref().is_none_or(JoinHandle::is_finished);
        if is_idle && len >= self.len_at_start + STEP_BYTES {
            self.wait()?;
            let file = file.try_clone()?;
            // Without a thread, the final sync does all the work.
            self.running = thread::Builder::new().spawn(move || file.sync_data()).ok();
            self.len_at_start = len;
        }
        Ok(())
    }

    /// The system reports a failed write only once, so the final sync would not repeat this error.
    pub(super) fn wait(&mut self) -> io::Result<()> {
        match self.running.take().map(JoinHandle::join) {
            Some(Ok(outcome)) => outcome,
            Some(Err(panic)) => std::panic::resume_unwind(panic),
            None => Ok(()),
        }
    }
}

impl Drop for EarlySync {
    /// An open file would keep NFS from removing the folder of a failed dataset.
    fn drop(&mut self) {
        _ = self.wait();
    }
}
