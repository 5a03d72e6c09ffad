//! Chrome's trace format, which Perfetto opens.

use std::io::{self, Write};

use core_tensor::Result;
use foldhash::HashMap;
use rayon::prelude::*;
use serde::Serialize;
use serde_json::json;

use super::FORMAT_VERSION;
use crate::model::{Measurement, Origin};
use crate::read::Block;
use crate::{Process, words};

pub(super) struct TraceWriter<'a> {
    out: &'a mut (dyn Write + Send),
    has_events: bool,
    pids: HashMap<Process, usize>,
    /// By the trace's `pid`, communicator and rank.
    tids: HashMap<(usize, String, u64), usize>,
    /// The events that name the tracks, which come last.
    names: Vec<serde_json::Value>,
    approximate: u64,
}

/// Numbers of our own, because the logs' pids repeat across hosts.
#[derive(Clone, Copy)]
struct Track {
    pid: usize,
    tid: usize,
}

#[derive(Serialize)]
struct Event<'a> {
    ph: &'static str,
    name: &'a str,
    ts: i64,
    dur: u64,
    pid: usize,
    tid: usize,
    args: Arguments,
}

#[derive(Serialize)]
struct Arguments {
    sn: u64,
    approximate: bool,
    size: u64,
    busbw_gbs: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    peer: Option<u64>,
}

const OPENING: &[u8] = b"{\"traceEvents\":[";

impl<'a> TraceWriter<'a> {
    pub(super) fn new(out: &'a mut (dyn Write + Send)) -> Self {
        Self {
            out,
            has_events: false,
            pids: HashMap::default(),
            tids: HashMap::default(),
            names: Vec::new(),
            approximate: 0,
        }
    }

    pub(super) fn write(&mut self, blocks: &[Block]) -> Result<()> {
        let tracks: Vec<_> = blocks.iter().map(|block| self.tracks_of(block)).collect();
        let texts: Vec<_> = blocks.par_iter().zip(tracks).map(format).collect();
        for text in texts {
            self.write_events(&text?)?;
        }
        Ok(())
    }

    /// Returns the number of events whose start is approximate.
    pub(super) fn finish(mut self) -> Result<u64> {
        let mut text = Vec::new();
        self.names
            .iter()
            .try_for_each(|name| push_event(&mut text, name))?;
        self.write_events(&text)?;
        if !self.has_events {
            self.out.write_all(OPENING)?;
        }
        writeln!(
            self.out,
            "\n],\"otherData\":{{\"version\":{FORMAT_VERSION}}}}}"
        )?;
        Ok(self.approximate)
    }

    /// Each event of `text` starts with a comma, which the very first must lose.
    fn write_events(&mut self, text: &[u8]) -> io::Result<()> {
        match text {
            [_comma, rest @ ..] if !self.has_events => {
                self.has_events = true;
                self.out.write_all(OPENING)?;
                self.out.write_all(rest)
            }
            _ => self.out.write_all(text),
        }
    }

    /// The track of each row. Tracks are numbered in the order of their first record.
    fn tracks_of(&mut self, block: &Block) -> Vec<Track> {
        let mut known = vec![None; block.origins.len()];
        let tracks = block.rows.iter().map(|row| {
            self.approximate += u64::from(row.measurement.kernel_start_us.is_none());
            *known[row.origin].get_or_insert_with(|| self.track_of(&block.origins[row.origin]))
        });
        tracks.collect()
    }

    fn track_of(&mut self, origin: &Origin) -> Track {
        let (next_pid, next_tid) = (self.pids.len() + 1, self.tids.len() + 1);
        let pid = *self.pids.entry(origin.process.clone()).or_insert(next_pid);
        let tid = *self
            .tids
            .entry((pid, origin.comm.clone(), origin.rank))
            .or_insert(next_tid);
        let mut name = |kind: &str, name: String| {
            let event =
                json!({"ph": "M", "name": kind, "pid": pid, "tid": tid, "args": {"name": name}});
            self.names.push(event);
        };
        if pid == next_pid {
            name("process_name", origin.process.to_string());
        }
        if tid == next_tid {
            let comm = words::comm_label(&origin.comm, origin.comm_name.as_deref());
            name("thread_name", format!("{comm} rank {}", origin.rank));
        }
        Track { pid, tid }
    }
}

fn format((block, tracks): (&Block, Vec<Track>)) -> io::Result<Vec<u8>> {
    let mut text = Vec::new();
    for (row, track) in block.rows.iter().zip(tracks) {
        let name = &block.operations[row.operation].name;
        push_event(&mut text, &event(name, &row.measurement, track))?;
    }
    Ok(text)
}

fn push_event(text: &mut Vec<u8>, event: &impl Serialize) -> io::Result<()> {
    text.extend_from_slice(b",\n");
    Ok(serde_json::to_writer(text, event)?)
}

fn event<'a>(name: &'a str, measurement: &Measurement, track: Track) -> Event<'a> {
    let estimate = measurement.timestamp_us.cast_signed() - measurement.time_us.cast_signed();
    Event {
        ph: "X",
        name,
        ts: measurement
            .kernel_start_us
            .map_or(estimate, |start| start.get().cast_signed()),
        dur: measurement.time_us,
        pid: track.pid,
        tid: track.tid,
        args: Arguments {
            sn: measurement.sn,
            approximate: measurement.kernel_start_us.is_none(),
            size: measurement.size,
            busbw_gbs: measurement.busbw_gbs,
            peer: measurement.peer,
        },
    }
}
