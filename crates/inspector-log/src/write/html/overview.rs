//! The plots of the whole job.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use core_tensor::Result;
use maud::{Markup, html};

use super::axis::Axis;
use super::chart::{
    Bins, Chart, FRAME_HEIGHT, FULL_WIDTH, HALF_WIDTH, Mark, PALETTE, Point, curve_marks, drawable,
    highest,
};
use super::operations::Family;
use super::page::{charts, clip, note_if_cut};
use super::timeline::Timeline;
use crate::analyse::summary::Members;
use crate::model::Series;
use crate::{Job, Statistics};

const HEIGHT: u32 = 300;
const BAR_HEIGHT: u32 = 26;
const MAX_BARS: usize = 12;
const MAX_POINTS: usize = 100;

/// `families` are sorted by time, the longest first.
pub(super) fn section(job: &Job, families: &[Family], timeline: &Timeline) -> Result<Markup> {
    if families.is_empty() {
        return Ok(Markup::default());
    }
    let shown = &families[..families.len().min(PALETTE.len())];
    let legend: Vec<_> = PALETTE
        .into_iter()
        .zip(shown.iter().map(Family::label))
        .collect();
    Ok(html! {
        h2 { "Time and bandwidth" }
        (charts(&[time_shares(families)], &[])?)
        (charts(&[against_size(shown), over_time(job, shown, timeline)], &legend)?)
        (note_if_cut(shown.len(), families.len(), "operation"))
    })
}

fn time_shares(families: &[Family]) -> Chart {
    let mut by_op: BTreeMap<_, u128> = BTreeMap::new();
    for family in families {
        *by_op.entry(family.op).or_default() += family.time_us;
    }
    let total: u128 = by_op.values().sum();
    let mut bars: Vec<_> = by_op.into_iter().collect();
    bars.sort_by_key(|&(_, time_us)| Reverse(time_us));
    if bars.len() > MAX_BARS {
        let rest = bars.drain(MAX_BARS - 1..).map(|(_, time_us)| time_us).sum();
        bars.push(("all others", rest));
    }

    let percent = |time_us: u128| 100.0 * time_us as f64 / total as f64;
    let label =
        |&(op, time_us): &(&str, u128)| format!("{} {:.1}%", clip(op, 24), percent(time_us));
    let bar = |(row, &(_, time_us)): (usize, &(&str, u128))| {
        let y = -(row as f64);
        (
            PALETTE[0],
            Mark::Area((0.0, y + 0.35), (percent(time_us), y - 0.35)),
        )
    };
    Chart {
        title: "Time share by operation",
        size: (FULL_WIDTH, FRAME_HEIGHT + BAR_HEIGHT * bars.len() as u32),
        x: Axis::linear("share of all logged time (%)", 0.0, 100.0),
        y: Axis::rows(bars.iter().map(label).collect()),
        marks: bars.iter().enumerate().map(bar).collect(),
    }
}

fn against_size(families: &[Family]) -> Chart {
    let log = |size: f64| size.max(1.0).log2();
    let logs = families
        .iter()
        .flat_map(|family| &family.sizes)
        .map(|members| log(mean_size(members)));
    let (low, high) = (logs.clone().fold(64.0, f64::min), logs.fold(0.0, f64::max));
    let curve = |family: &Family| {
        let mut bins = Bins::new(low..high + 1.0, MAX_POINTS);
        for members in &family.sizes {
            let values = members.samples().map(|sample| drawable(sample.busbw_gbs));
            bins.add((
                log(mean_size(members)),
                Statistics::of(values.collect()).p50(),
            ));
        }
        bins.points()
    };
    let curves: Vec<_> = families.iter().map(curve).collect();
    Chart {
        title: "Bus bandwidth against size",
        size: (HALF_WIDTH, HEIGHT),
        x: Axis::sizes(low, high),
        y: Axis::bandwidth("median busbw", highest(&curves)),
        marks: curve_marks(curves),
    }
}

fn mean_size(members: &Members) -> f64 {
    members
        .samples()
        .map(|sample| sample.size as f64)
        .sum::<f64>()
        / members.count() as f64
}

fn over_time(job: &Job, families: &[Family], timeline: &Timeline) -> Chart {
    let curve = |family: &Family| -> Vec<Point> {
        let mut bins = timeline.bins(MAX_POINTS);
        for series in job
            .series()
            .iter()
            .filter(|series: &&Series| family.includes(series))
        {
            let Some(clock) = timeline.clock(&series.origin.process) else {
                continue;
            };
            for sample in series.samples.iter().filter(|sample| sample.is_measured()) {
                bins.add((clock(sample.timestamp_us), drawable(sample.busbw_gbs)));
            }
        }
        bins.points()
    };
    let curves: Vec<_> = families.iter().map(curve).collect();
    Chart {
        title: "Bus bandwidth over time",
        size: (HALF_WIDTH, HEIGHT),
        x: timeline.axis(),
        y: Axis::bandwidth("mean busbw", highest(&curves)),
        marks: curve_marks(curves),
    }
}
