//! Chrome's trace format, which Perfetto opens.

use std::io::{self, Write};

use core_tensor::Result;
use foldhash::HashMap;
use rayon::prelude::*;
use serde::Serialize;
use serde_json::json;

use super::FORMAT_VERSION;
use super::lanes::Lanes;
use crate::model::{Measurement, Origin};
use crate::read::Block;
use crate::{Process, words};

pub(super) struct TraceWriter<'a> {
    out: &'a mut (dyn Write + Send),
    has_events: bool,
    pids: HashMap<Process, usize>,
    /// Places in `tracks`, by the trace's `pid`, communicator and rank.
    track_places: HashMap<(usize, String, u64), usize>,
    tracks: Vec<Track>,
    thread_count: usize,
    /// The events that name the tracks, which come last.
    names: Vec<serde_json::Value>,
    approximate: u64,
}

/// One rank of one communicator. The numbers are our own, because the logs' pids repeat across
/// hosts.
struct Track {
    pid: usize,
    name: String,
    lanes: Lanes,
    /// The thread of each lane.
    tids: Vec<usize>,
}

/// Where an event goes.
#[derive(Clone, Copy)]
struct Slot {
    pid: usize,
    tid: usize,
    start_us: i64,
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
            track_places: HashMap::default(),
            tracks: Vec::new(),
            thread_count: 0,
            names: Vec::new(),
            approximate: 0,
        }
    }

    pub(super) fn write(&mut self, blocks: &[Block]) -> Result<()> {
        let slots: Vec<_> = blocks.iter().map(|block| self.slots_of(block)).collect();
        let texts: Vec<_> = blocks.par_iter().zip(slots).map(format).collect();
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

    fn slots_of(&mut self, block: &Block) -> Vec<Slot> {
        let mut known = vec![None; block.origins.len()];
        let slots = block.rows.iter().map(|row| {
            self.approximate += u64::from(row.measurement.kernel_start_us.is_none());
            let track =
                *known[row.origin].get_or_insert_with(|| self.track_of(&block.origins[row.origin]));
            self.slot_in(track, &row.measurement)
        });
        slots.collect()
    }

    /// The place in `tracks`. Processes are numbered in the order of their first record.
    fn track_of(&mut self, origin: &Origin) -> usize {
        let next_pid = self.pids.len() + 1;
        let pid = *self.pids.entry(origin.process.clone()).or_insert(next_pid);
        if pid == next_pid {
            let name = origin.process.to_string();
            self.names
                .push(naming("process_name", pid, self.thread_count + 1, &name));
        }
        let key = (pid, origin.comm.clone(), origin.rank);
        *self.track_places.entry(key).or_insert_with(|| {
            let comm = words::comm_label(&origin.comm, origin.comm_name.as_deref());
            self.tracks.push(Track {
                pid,
                name: format!("{comm} rank {}", origin.rank),
                lanes: Lanes::new(),
                tids: Vec::new(),
            });
            self.tracks.len() - 1
        })
    }

    /// Threads are numbered in the order of their first event.
    fn slot_in(&mut self, track: usize, measurement: &Measurement) -> Slot {
        let Track {
            pid,
            name,
            lanes,
            tids,
        } = &mut self.tracks[track];
        let (lane, start_us) = lanes.place(measurement);
        if lane == tids.len() {
            self.thread_count += 1;
            tids.push(self.thread_count);
            self.names
                .push(naming("thread_name", *pid, self.thread_count, name));
        }
        Slot {
            pid: *pid,
            tid: tids[lane],
            start_us,
        }
    }
}

fn naming(kind: &str, pid: usize, tid: usize, name: &str) -> serde_json::Value {
    json!({"ph": "M", "name": kind, "pid": pid, "tid": tid, "args": {"name": name}})
}

fn format((block, slots): (&Block, Vec<Slot>)) -> io::Result<Vec<u8>> {
    let mut text = Vec::new();
    for (row, slot) in block.rows.iter().zip(slots) {
        let name = &block.operations[row.operation].name;
        push_event(&mut text, &event(name, &row.measurement, slot))?;
    }
    Ok(text)
}

fn push_event(text: &mut Vec<u8>, event: &impl Serialize) -> io::Result<()> {
    text.extend_from_slice(b",\n");
    Ok(serde_json::to_writer(text, event)?)
}

fn event<'a>(name: &'a str, measurement: &Measurement, slot: Slot) -> Event<'a> {
    Event {
        ph: "X",
        name,
        ts: slot.start_us,
        dur: measurement.time_us,
        pid: slot.pid,
        tid: slot.tid,
        args: Arguments {
            sn: measurement.sn,
            approximate: measurement.kernel_start_us.is_none(),
            size: measurement.size,
            busbw_gbs: measurement.busbw_gbs,
            peer: measurement.peer,
        },
    }
}
