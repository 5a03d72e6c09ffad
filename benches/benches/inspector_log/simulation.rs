//! The logs of 16 ranks that run AllReduces, of which one is always late.

use std::fs;

use inspector_log::Logs;
use tempfile::TempDir;

const RANKS: u64 = 16;
const STEPS: u64 = 4000;
const SIZE: u64 = 64 << 20;

pub(crate) const RECORDS: u64 = RANKS * STEPS;
pub(crate) const LATE_PID: u64 = 5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Layout {
    /// As the plugin writes by default.
    Plugin,
    /// With the event traces of two channels.
    Verbose,
    /// With spaces, as after a pass through Python, so that every line takes the full checks.
    Spaced,
}

pub(crate) struct Simulation {
    folder: TempDir,
    bytes: u64,
}

impl Simulation {
    pub(crate) fn new(layout: Layout) -> Self {
        let (folder, mut bytes) = (tempfile::tempdir().unwrap(), 0);
        for rank in 0..RANKS {
            let mut text: String = (0..STEPS).map(|sn| line(rank, sn, layout)).collect();
            if layout == Layout::Spaced {
                text = text.replace(',', ", ");
            }
            bytes += text.len() as u64;
            fs::write(folder.path().join(format!("node-pid{rank}.log")), text).unwrap();
        }
        Self { folder, bytes }
    }

    pub(crate) fn logs(&self) -> Logs {
        Logs::open(&self.folder).unwrap()
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.bytes
    }
}

fn line(rank: u64, sn: u64, layout: Layout) -> String {
    let wait = if rank == LATE_PID { 0 } else { 500 };
    let time = 400 + wait + (sn * 7919 + rank * 104_729) % 200;
    let now = 1_780_000_000_000_000 + sn * 5_000;
    let algobw = SIZE as f64 / time as f64 / 1e3;
    let busbw = algobw * 2.0 * (RANKS - 1) as f64 / RANKS as f64;
    let traces = match layout {
        Layout::Verbose => trace("sn", 1) + &trace("ts", now - time),
        _ => String::new(),
    };
    let header = format!(r#""id":"0xe62d0daa97644a","rank":{rank},"n_ranks":{RANKS},"nnodes":1"#);
    let metadata = [
        r#""inspector_output_format_version":"v4.0","rec_mechanism":"nccl_profiler_interface""#,
        &format!(r#""dump_timestamp_us":{now},"hostname":"node","pid":{rank}"#),
    ]
    .join(",");
    let perf = [
        format!(r#""coll":"AllReduce","coll_sn":{sn},"coll_msg_size_bytes":{SIZE}"#),
        format!(r#""coll_exec_time_us":{time},"coll_timing_source":"kernel_gpu""#),
        format!(r#""coll_algobw_gbs":{algobw:.6},"coll_busbw_gbs":{busbw:.6}{traces}"#),
    ]
    .join(",");
    format!(r#"{{"header":{{{header}}},"metadata":{{{metadata}}},"coll_perf":{{{perf}}}}}"#) + "\n"
}

fn trace(unit: &str, value: u64) -> String {
    let field = |key| format!(r#""{key}_{unit}":{value}"#);
    let enqueueing = ["coll_start", "coll_stop"].map(field).join(",");
    let kernel = ["kernel_start", "kernel_stop", "kernel_record"]
        .map(field)
        .join(",");
    let events = [0, 1]
        .map(|id| format!(r#"{{"channel_id":{id},{kernel}}}"#))
        .join(",");
    format!(r#","event_trace_{unit}":{{{enqueueing},"kernel_events":[{events}]}}"#)
}
