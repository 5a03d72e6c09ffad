//! Lateness by process and time.

use std::collections::BTreeMap;

use core_tensor::Result;
use maud::{Markup, html};

use super::axis::Axis;
use super::chart::{Bins, Chart, Color, FRAME_HEIGHT, FULL_WIDTH, Mark};
use super::page::{charts, clip};
use super::timeline::Timeline;
use crate::analyse::stragglers::for_each_wait;
use crate::{Job, Process, StragglersReport, words};

/// More rows would leave no room for their labels.
const MAX_ROWS: usize = 32;
const ROW_HEIGHT: u32 = 17;
const MAX_COLUMNS: usize = 100;

/// With fewer records than this in a cell, the map would show their noise.
const RECORDS_PER_CELL: usize = 6;

/// The number of colours.
const LEVELS: usize = 6;

pub(super) fn section(
    job: &Job,
    timeline: &Timeline,
    report: Option<&StragglersReport>,
) -> Result<Markup> {
    let per_process = job.records() as usize / job.processes().len();
    let columns = (per_process / RECORDS_PER_CELL).clamp(1, MAX_COLUMNS);
    let mut rows: Vec<_> = lateness(job, timeline, columns).into_iter().collect();
    if rows.is_empty() {
        return Ok(Markup::default());
    }
    let total = rows.len();
    keep_latest(&mut rows, report.map_or(&[], StragglersReport::stragglers));

    let step_us = level_step(&rows, typical_time(job));
    let label = |process: &Process| format!("{} pid {}", clip(&process.host, 28), process.pid);
    let chart = Chart {
        title: "Mean lateness at AllReduce, AllGather and ReduceScatter",
        size: (FULL_WIDTH, FRAME_HEIGHT + ROW_HEIGHT * rows.len() as u32),
        x: timeline.axis(),
        y: Axis::rows(rows.iter().map(|(process, _)| label(process)).collect()),
        marks: cells(&rows, step_us),
    };
    Ok(html! {
        h2 { "Who is late, and when" }
        (charts(&[chart], &legend(step_us))?)
        @if total > rows.len() {
            p.note { "Of " (total) " processes, these " (rows.len()) " are late the most." }
        }
    })
}

fn lateness<'a>(job: &'a Job, timeline: &Timeline, columns: usize) -> BTreeMap<&'a Process, Bins> {
    let mut rows = foldhash::HashMap::default();
    for comm in job.comms() {
        for_each_wait(comm, |entry, lateness_us| {
            let process = &entry.origin().process;
            let start = || (timeline.clock(process), timeline.bins(columns));
            let (clock, bins) = rows.entry(process).or_insert_with(start);
            bins.add((clock(entry.sample.timestamp_us), lateness_us));
        });
    }
    rows.into_iter()
        .map(|(process, (_, bins))| (process, bins))
        .collect()
}

/// Keeps the stragglers and then the latest other processes, in the order of their names.
fn keep_latest(rows: &mut Vec<(&Process, Bins)>, stragglers: &[Process]) {
    rows.sort_by_cached_key(|(process, bins)| {
        let total_us: f64 = bins.points().iter().map(|point| point.1.max(0.0)).sum();
        std::cmp::Reverse((stragglers.binary_search(process).is_ok(), total_us as u64))
    });
    rows.truncate(MAX_ROWS);
    rows.sort_by_key(|&(process, _)| process);
}

fn typical_time(job: &Job) -> f64 {
    let samples = job.series().iter().flat_map(|series| &series.samples);
    samples.map(|sample| sample.time_us as f64).sum::<f64>() / job.records() as f64
}

/// The lateness from one colour to the next. The scale reaches at least half an operation's mean
/// time, so that a healthy job's jitter stays pale, and ignores each row's worst tenth, so that
/// one pause does not make all else pale.
fn level_step(rows: &[(&Process, Bins)], typical_us: f64) -> f64 {
    let high = |bins: &Bins| {
        let mut means: Vec<_> = bins.points().iter().map(|point| point.1).collect();
        means.sort_unstable_by(f64::total_cmp);
        means[means.len() * 9 / 10]
    };
    let top_us = rows
        .iter()
        .map(|(_, bins)| high(bins))
        .fold(typical_us / 2.0, f64::max);
    let rough = (top_us / LEVELS as f64).max(1.0);
    let magnitude = 10f64.powf(rough.log10().floor());
    (rough / magnitude).round() * magnitude
}

fn color(level: usize) -> Color {
    colorous::YELLOW_ORANGE_RED.eval_rational(level, LEVELS)
}

fn cells(rows: &[(&Process, Bins)], step_us: f64) -> Vec<(Color, Mark)> {
    let mut marks = Vec::new();
    for (row, (_, bins)) in rows.iter().enumerate() {
        let filled = bins
            .means
            .iter()
            .enumerate()
            .filter(|(_, [time, _])| time.count > 0);
        marks.extend(filled.map(|(column, [_, lateness])| {
            let level = ((lateness.mean / step_us) as usize).min(LEVELS - 1);
            let (left, right, y) = (bins.edge(column), bins.edge(column + 1), -(row as f64));
            (
                color(level),
                Mark::Area((left, y + 0.45), (right, y - 0.45)),
            )
        }));
    }
    marks
}

fn legend(step_us: f64) -> Vec<(Color, String)> {
    let edge = |level: usize| words::microseconds(level as f64 * step_us);
    let label = |level| match level {
        0 => format!("under {} late, or early", edge(1)),
        _ if level == LEVELS - 1 => format!("{} or more", edge(level)),
        _ => format!("{} to {}", edge(level), edge(level + 1)),
    };
    let no_data = (
        Color {
            r: 255,
            g: 255,
            b: 255,
        },
        "no record".to_owned(),
    );
    (0..LEVELS)
        .map(|level| (color(level), label(level)))
        .chain([no_data])
        .collect()
}
