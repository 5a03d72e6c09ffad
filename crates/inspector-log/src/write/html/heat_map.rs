//! Lateness by process and time. Only what the findings name is red.

use std::collections::BTreeMap;

use core_tensor::Result;
use maud::{Markup, html};

use super::axis::Axis;
use super::chart::{Bins, Chart, Color, FRAME_HEIGHT, FULL_WIDTH, Mark};
use super::page::{charts, clip};
use super::timeline::Timeline;
use crate::analyse::roster::Roster;
use crate::analyse::stragglers::for_each_wait;
use crate::{Episode, Job, Period, Process, Straggler, StragglersReport, words};

/// More rows would leave no room for their labels.
const MAX_PROCESSES: usize = 32;
const MAX_COMMUNICATORS: usize = 8;
const MAX_ATTEMPTS: usize = 4;
const ROW_HEIGHT: u32 = 17;
const MAX_COLUMNS: usize = 100;

/// With fewer records than this in a cell, the map would show their noise.
const RECORDS_PER_CELL: usize = 12;

/// The shares of the time at which the colours get darker.
const LEVELS: [f64; 4] = [0.0, 0.04, 0.12, 0.36];
const GREYS: [u32; 4] = [0xeef1f4, 0xcbd3dc, 0x97a4b2, 0x5f6f80];
const REDS: [u32; 4] = [0xfcbba1, 0xfb7c5c, 0xde2d26, 0x99000d];
const SLOW_LINK: u32 = 0x8250df;

/// One process's lateness at its collectives, in microseconds.
struct Row {
    bins: Bins,
    records: u64,
    busy_us: f64,
}

/// One row of the map, with its filled stretches of time.
struct Strip {
    label: String,
    cells: Vec<(f64, f64, Color)>,
}

/// One map for each of the last attempts.
pub(super) fn section(
    job: &Job,
    roster: &Roster,
    report: Option<&StragglersReport>,
) -> Result<Markup> {
    let attempts = roster.attempts.len().saturating_sub(MAX_ATTEMPTS)..roster.attempts.len();
    let mut maps = Vec::new();
    for attempt in attempts.rev() {
        maps.extend(map(job, roster, &Timeline::of(roster, attempt), report)?);
    }
    Ok(html! {
        @if !maps.is_empty() { h2 { "Who is late, and when" } }
        @for map in maps { (map) }
    })
}

fn map(
    job: &Job,
    roster: &Roster,
    timeline: &Timeline,
    report: Option<&StragglersReport>,
) -> Result<Option<Markup>> {
    let stragglers = report.map_or(&[][..], StragglersReport::straggler_details);
    let stragglers: BTreeMap<_, _> = stragglers.iter().map(|one| (one.process(), one)).collect();
    let mut rows: Vec<_> = lateness(job, roster, timeline).into_iter().collect();
    let total = rows.len();
    if total == 0 {
        return Ok(None);
    }
    rows.sort_by_cached_key(|(process, row)| {
        let late_us: f64 = row.bins.points().iter().map(|point| point.1.max(0.0)).sum();
        let blame = stragglers
            .get(process)
            .map(|one| one.waiting_share().to_bits());
        std::cmp::Reverse((blame, late_us as u64))
    });
    rows.truncate(MAX_PROCESSES);
    rows.sort_by_key(|&(process, _)| process);

    let mut strips = report.map_or_else(Vec::new, |report| link_strips(job, timeline, report));
    let legend = legend(!strips.is_empty());
    strips.extend(rows.iter().filter_map(|(process, row)| {
        row.strip(process, roster, timeline, stragglers.get(process).copied())
    }));
    Ok(Some(html! {
        (charts(&[chart(strips, timeline)], &legend)?)
        p.note {
            "Red is a straggler while it is slow. Grey is lateness that is no finding: the process "
            "was held up elsewhere, its whole stage is slow, or the delay is too small or brief. "
            @if total > rows.len() {
                "Of " (words::count(total)) " processes, these " (rows.len()) " are late the most."
            }
        }
    }))
}

fn lateness<'a>(job: &'a Job, roster: &Roster, timeline: &Timeline) -> BTreeMap<&'a Process, Row> {
    let per_process = job.records() as usize / roster.members.len();
    let columns = (per_process / RECORDS_PER_CELL).clamp(1, MAX_COLUMNS);
    let (mut rows, replays) = (foldhash::HashMap::default(), job.replays());
    for comm in job.comms() {
        if timeline.clock(&comm.widest().process).is_none() {
            continue;
        }
        for_each_wait(comm, replays, |entry, lateness_us| {
            let process = &entry.origin().process;
            let (clock, row) = rows.entry(process).or_insert_with(|| {
                let row = Row {
                    bins: timeline.bins(columns),
                    records: 0,
                    busy_us: 0.0,
                };
                (timeline.clock(process), row)
            });
            if let Some(clock) = clock {
                row.bins
                    .add((clock(entry.sample.timestamp_us), lateness_us));
                row.records += 1;
                row.busy_us += entry.sample.time_us as f64;
            }
        });
    }
    rows.into_iter()
        .map(|(process, (_, row))| (process, row))
        .collect()
}

impl Row {
    fn strip(
        &self,
        process: &Process,
        roster: &Roster,
        timeline: &Timeline,
        straggler: Option<&Straggler>,
    ) -> Option<Strip> {
        let clock = timeline.clock(process)?;
        let slow: Vec<Period> = match straggler {
            Some(one) if one.episodes().is_empty() => vec![one.period()],
            Some(one) => one.episodes().iter().map(Episode::period).collect(),
            None => Vec::new(),
        };
        let interval_us =
            roster.member(process).period.length_us().max(self.busy_us) / self.records as f64;
        let filled = self
            .bins
            .means
            .iter()
            .enumerate()
            .filter(|(_, [time, _])| time.count > 0);
        let cells = filled.map(|(column, [_, lateness_us])| {
            let (left, right) = (self.bins.edge(column), self.bins.edge(column + 1));
            let is_named = slow
                .iter()
                .any(|period| clock(period.start_us) <= right && clock(period.end_us) >= left);
            let level = LEVELS.partition_point(|&least| least <= lateness_us.mean / interval_us);
            let shades = if is_named { REDS } else { GREYS };
            (left, right, color(shades[level.saturating_sub(1)]))
        });
        Some(Strip {
            label: format!("{} pid {}", clip(&process.host, 28), process.pid),
            cells: cells.collect(),
        })
    }
}

/// A bar for each of the costliest slow communicators.
fn link_strips(job: &Job, timeline: &Timeline, report: &StragglersReport) -> Vec<Strip> {
    let comms = job.comms();
    let by_comm = report
        .slow_communicators()
        .chunk_by(|a, b| a.comm() == b.comm());
    let mut costliest: Vec<_> = by_comm
        .filter_map(|slow| {
            slow.iter()
                .max_by(|a, b| a.waiting_share().total_cmp(&b.waiting_share()))
        })
        .collect();
    costliest.sort_by(|a, b| b.waiting_share().total_cmp(&a.waiting_share()));
    let strips = costliest.into_iter().filter_map(|slow| {
        let comm = comms[comms
            .binary_search_by_key(&slow.comm(), |comm| comm.id())
            .ok()?];
        let clock = timeline.clock(&comm.series[0].origin.process)?;
        let Period { start_us, end_us } = slow.period();
        Some(Strip {
            label: format!(
                "links of {}",
                clip(slow.comm_name().unwrap_or(slow.comm()), 28)
            ),
            cells: vec![(clock(start_us), clock(end_us), color(SLOW_LINK))],
        })
    });
    strips.take(MAX_COMMUNICATORS).collect()
}

fn chart(strips: Vec<Strip>, timeline: &Timeline) -> Chart {
    let mut marks = Vec::new();
    for (row, strip) in strips.iter().enumerate() {
        let y = -(row as f64);
        let mark = |&(left, right, color)| (color, Mark::Area((left, y + 0.45), (right, y - 0.45)));
        marks.extend(strip.cells.iter().map(mark));
    }
    Chart {
        title: "Lateness at AllReduce, AllGather and ReduceScatter, as a share of the time",
        size: (FULL_WIDTH, FRAME_HEIGHT + ROW_HEIGHT * strips.len() as u32),
        x: timeline.axis(),
        y: Axis::rows(strips.into_iter().map(|strip| strip.label).collect()),
        marks,
    }
}

fn legend(has_slow_links: bool) -> Vec<(Color, String)> {
    let range = |level: usize| match LEVELS.get(level + 1) {
        Some(next) => format!("under {:.0}%", next * 100.0),
        None => "more".to_owned(),
    };
    let mut legend = Vec::new();
    for (name, shades) in [("straggler", REDS), ("other", GREYS)] {
        let entry = |(level, shade)| (color(shade), format!("{name}, {}", range(level)));
        legend.extend(shades.into_iter().enumerate().map(entry));
    }
    legend.push((color(0xffffff), "no record".to_owned()));
    legend.extend(has_slow_links.then(|| (color(SLOW_LINK), "slow transfers".to_owned())));
    legend
}

fn color(rgb: u32) -> Color {
    let [_, r, g, b] = rgb.to_be_bytes();
    Color { r, g, b }
}
