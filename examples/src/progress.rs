//! The progress bar. It has no colour, so `NO_COLOR` holds by construction.

use std::io::{self, IsTerminal};
use std::ops::ControlFlow;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use core_tensor::io::{Monitor, Progress, Unit};
use indicatif::{ProgressBar, ProgressStyle};

/// Work that ends sooner than this shows no bar.
const PATIENCE: Duration = Duration::from_millis(300);

/// A terminal has one last line, so the process has one bar.
static BAR: Mutex<Option<ProgressBar>> = Mutex::new(None);

/// A monitor that draws a bar on standard error during long work, if that is a terminal.
pub fn progress_bar(label: &'static str) -> Monitor {
    if !io::stderr().is_terminal() {
        return Monitor::default();
    }
    let start = Instant::now();
    Monitor::new(move |progress| {
        if start.elapsed() >= PATIENCE {
            draw(label, progress);
        }
        ControlFlow::Continue(())
    })
}

pub(crate) fn clear_progress_bar() {
    if let Some(bar) = current_bar().take() {
        bar.finish_and_clear();
    }
}

fn current_bar() -> MutexGuard<'static, Option<ProgressBar>> {
    BAR.lock().unwrap_or_else(PoisonError::into_inner)
}

fn draw(label: &'static str, progress: Progress) {
    let mut slot = current_bar();
    if let Some(earlier) = slot.take_if(|bar| bar.length() != progress.total()) {
        earlier.finish_and_clear();
    }
    slot.get_or_insert_with(|| new_bar(label, progress))
        .set_position(progress.done());
}

fn new_bar(label: &'static str, progress: Progress) -> ProgressBar {
    let template = match (progress.unit(), progress.total()) {
        (Unit::Bytes, Some(_)) => "{msg} {wide_bar} {bytes} of {total_bytes}, {eta} left",
        (Unit::Bytes, None) => "{msg} {bytes}, {bytes_per_sec}",
        (_, Some(_)) => "{msg} {wide_bar} {human_pos} of {human_len}, {eta} left",
        (_, None) => "{msg} {human_pos}",
    };
    let style = ProgressStyle::with_template(template).expect("the templates are valid");
    progress
        .total()
        .map_or_else(ProgressBar::no_length, ProgressBar::new)
        .with_style(style)
        .with_message(label)
}
