//! Reads many files, or one large one, on all threads and in bounded memory.

use std::iter;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use core_tensor::io::{Monitor, Tracker, Unit};
use core_tensor::support::InFile;
use core_tensor::{Error, Result};
use rayon::prelude::*;

use super::context::Context;
use super::pieces::{Piece, Pieces};
use super::{Block, Fault, Input};
use crate::model::LossCounter;

/// The pieces in a wave for each thread. More would even out their work better, but take memory.
const PIECES_PER_THREAD: usize = 8;

/// A wave ends early at this many bytes for each piece, which only very long lines reach.
const BYTES_PER_PIECE: u64 = 1 << 20;

/// Consecutive pieces of a file, each with its length.
type Wave = Vec<Result<(Block, u64)>>;

/// Gets a file's faults and blocks, in order and several at a time.
pub(crate) trait Sink: Send {
    /// Whether a compressed stream that ends early is a truncated file, and not an error.
    fn accepts_cut_streams(&self) -> bool;
    fn fault(&mut self, fault: Fault) -> Result<()>;
    fn blocks(&mut self, blocks: &mut [Block]) -> Result<()>;
}

/// One pass over some inputs.
pub(crate) struct Scan<'a> {
    pub(crate) inputs: &'a [&'a Input],
    require_trace: bool,
    tracker: Tracker,
    /// The files being read just now, which share the threads.
    open_files: AtomicUsize,
}

impl<'a> Scan<'a> {
    pub(crate) fn new(inputs: &'a [&'a Input], require_trace: bool, monitor: &Monitor) -> Self {
        let total = inputs.iter().map(|input| input.len()).sum();
        Self {
            inputs,
            require_trace,
            tracker: monitor.start(Unit::Bytes, total),
            open_files: AtomicUsize::new(0),
        }
    }

    /// Calls `work` with the index of each input, several at a time.
    ///
    /// Inputs start in order and none starts after a failure, so the error is always that of the
    /// first input that has one.
    pub(crate) fn for_each_input(&self, work: &(dyn Fn(usize) -> Result<()> + Sync)) -> Result<()> {
        let (next, first_error) = (AtomicUsize::new(0), Mutex::new(None));
        let workers = rayon::current_num_threads().min(self.inputs.len());
        (0..workers).into_par_iter().with_max_len(1).for_each(|_| {
            let indices = iter::repeat_with(|| next.fetch_add(1, Relaxed));
            for index in indices.take_while(|&index| index < self.inputs.len()) {
                if let Err(error) = work(index) {
                    next.store(self.inputs.len(), Relaxed);
                    let mut first = first_error.lock().unwrap_or_else(PoisonError::into_inner);
                    first.take_if(|(earlier, _)| index < *earlier);
                    first.get_or_insert((index, error));
                }
            }
        });
        let first = first_error
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner);
        first.map_or(Ok(()), |(_, error)| Err(error))
    }

    /// Reads one input into `sink`. Errors of reading name the input, but those of the sink do not.
    pub(crate) fn read(&self, input: &Input, sink: &mut dyn Sink) -> Result<LossCounter> {
        // A stream can be cut within its first bytes, which opening it reads.
        let pieces = input
            .open()
            .unwrap_or_else(|error| Box::new(iter::once(Err(error))));
        let mut file = FileScan {
            input,
            tracker: &self.tracker,
            context: Context::default(),
            remaining_bytes: input.len().unwrap_or(u64::MAX),
            sink,
        };
        self.open_files.fetch_add(1, Relaxed);
        let outcome = self.read_waves(pieces, &mut file);
        self.open_files.fetch_sub(1, Relaxed);
        outcome.and_then(|()| file.finish())
    }

    /// While one wave goes to the sink, the next is parsed.
    fn read_waves(&self, mut pieces: Pieces, file: &mut FileScan) -> Result<()> {
        let mut wave = self.parse_wave(&mut pieces);
        while !wave.is_empty() {
            let (taken, next) = rayon::join(|| file.take(wave), || self.parse_wave(&mut pieces));
            taken?;
            wave = next;
        }
        Ok(())
    }

    fn parse_wave(&self, pieces: &mut Pieces) -> Wave {
        let threads = rayon::current_num_threads().div_ceil(self.open_files.load(Relaxed).max(1));
        let count = PIECES_PER_THREAD * threads;
        let mut budget = count as u64 * BYTES_PER_PIECE;
        let within_budget = iter::from_fn(|| {
            if budget == 0 {
                return None;
            }
            let piece = pieces.next()?;
            budget = budget.saturating_sub(piece.as_ref().map_or(0, Piece::len));
            Some(piece)
        });
        let parse = |piece: Piece| {
            let len = piece.len();
            Ok((piece.parse(self.require_trace)?, len))
        };
        let mut wave: Vec<_> = within_budget
            .take(count)
            .enumerate()
            .par_bridge()
            .map(|(index, piece)| (index, piece.and_then(parse)))
            .collect();
        wave.sort_unstable_by_key(|&(index, _)| index);
        wave.into_iter().map(|(_, parsed)| parsed).collect()
    }
}

/// The part of reading a file that must go in order.
struct FileScan<'a> {
    input: &'a Input,
    tracker: &'a Tracker,
    context: Context,
    /// Progress counts bytes on disk, which a compressed file's text would exceed.
    remaining_bytes: u64,
    sink: &'a mut dyn Sink,
}

impl FileScan<'_> {
    fn take(&mut self, wave: Wave) -> Result<()> {
        let mut blocks = Vec::with_capacity(wave.len());
        for parsed in wave {
            let (mut block, len) = match parsed {
                Ok(parsed) => parsed,
                Err(error) => {
                    self.sink.blocks(&mut blocks)?;
                    return self.stop_at(error).in_file(&self.input.path);
                }
            };
            self.context.apply(&mut block);
            self.hand_over_faults()?;
            self.advance(len)?;
            blocks.push(block);
        }
        self.sink.blocks(&mut blocks)
    }

    /// Handles the error that ends a file's pieces.
    fn stop_at(&mut self, error: Error) -> Result<()> {
        let outcome = if self.sink.accepts_cut_streams() {
            self.context.forgive_cut(error)
        } else {
            Err(error)
        };
        outcome.map_err(|error| self.context.locate(error))
    }

    fn finish(mut self) -> Result<LossCounter> {
        self.context.finish();
        self.hand_over_faults()?;
        if self.input.is_file() {
            self.advance(self.remaining_bytes)?;
        }
        Ok(self.context.losses)
    }

    fn hand_over_faults(&mut self) -> Result<()> {
        let mut faults = self.context.faults.drain(..);
        faults.try_for_each(|fault| self.sink.fault(fault))
    }

    fn advance(&mut self, bytes: u64) -> Result<()> {
        let bytes = bytes.min(self.remaining_bytes);
        self.remaining_bytes -= bytes;
        self.tracker.advance(bytes)
    }
}
