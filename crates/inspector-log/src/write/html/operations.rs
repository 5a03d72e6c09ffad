//! The plots of each operation on each type of communicator.

use std::cmp::Reverse;

use core_tensor::Result;
use maud::{Markup, html};
use rayon::prelude::*;

use super::axis::Axis;
use super::chart::{
    Bins, Chart, Color, Mark, PALETTE, THIRD_WIDTH, curve_marks, drawable, highest,
};
use super::page::{charts, clip, note_if_cut};
use crate::analyse::summary::{Members, group};
use crate::model::{Series, SizeBand};
use crate::{CommType, GroupKey, Job, Statistics, words};

const SIZE: (u32, u32) = (THIRD_WIDTH, 260);
const MAX_FAMILIES: usize = 40;
const MAX_SIZES: usize = PALETTE.len();
const MAX_POINTS: usize = 120;
const HISTOGRAM_BINS: usize = 40;

const INK: Color = Color {
    r: 28,
    g: 33,
    b: 40,
};

/// The measured records of one operation on one type of communicator.
pub(super) struct Family<'a> {
    comm_type: CommType,
    pub(super) op: &'a str,
    pub(super) time_us: u128,
    /// By ascending size.
    pub(super) sizes: Vec<Members<'a>>,
}

impl Family<'_> {
    pub(super) fn label(&self) -> String {
        format!("{}, {}", clip(self.op, 40), self.comm_type)
    }

    pub(super) fn includes(&self, series: &Series) -> bool {
        series.origin.comm_type() == self.comm_type && series.operation.name == self.op
    }
}

/// All families, those that take the most time first. `size_key` is the exact size or its band.
pub(super) fn families(job: &Job, size_key: GroupKey) -> Vec<Family<'_>> {
    let mut families: Vec<Family> = Vec::new();
    for members in group(job, &[GroupKey::CommType, GroupKey::Op, size_key], false).groups {
        let (series, time_us) = (members.series, total_time(&members));
        match families.last_mut().filter(|family| family.includes(series)) {
            Some(family) => {
                family.time_us += time_us;
                family.sizes.push(members);
            }
            None => families.push(Family {
                comm_type: series.origin.comm_type(),
                op: &series.operation.name,
                time_us,
                sizes: vec![members],
            }),
        }
    }
    families.sort_by_key(|family| Reverse(family.time_us));
    families
}

fn size_label(members: &Members) -> String {
    let size = members.size();
    if members.samples().all(|sample| sample.size == size) {
        return words::exact_bytes(size);
    }
    SizeBand::of(size).to_string()
}

fn total_time(members: &Members) -> u128 {
    members
        .samples()
        .map(|sample| u128::from(sample.time_us))
        .sum()
}

pub(super) fn section(families: &[Family]) -> Result<Markup> {
    Ok(html! {
        @if !families.is_empty() {
            h2 { "Each operation" }
            p.note {
                "A box spans the quartiles around the median, and its whiskers reach p5 and p95."
            }
            @for family in families.iter().take(MAX_FAMILIES) { (plots(family)?) }
            (note_if_cut(MAX_FAMILIES, families.len(), "operation"))
        }
    })
}

fn plots(family: &Family) -> Result<Markup> {
    let mut sizes: Vec<_> = family.sizes.iter().collect();
    sizes.sort_by_cached_key(|members| Reverse(total_time(members)));
    sizes.truncate(MAX_SIZES);
    sizes.sort_by_key(|members| members.size());

    let describe = |members: &&Members| {
        Statistics::of(
            members
                .samples()
                .map(|sample| drawable(sample.busbw_gbs))
                .collect(),
        )
    };
    let statistics: Vec<_> = sizes.par_iter().map(describe).collect();
    let top = statistics.iter().map(Statistics::p99).fold(0.0, f64::max);
    let bandwidth = Axis::bandwidth("busbw", top);
    let label = |members: &&Members| {
        let records = words::counted(members.count(), "record");
        format!("{} ({records})", size_label(members))
    };
    let legend: Vec<_> = PALETTE.into_iter().zip(sizes.iter().map(label)).collect();
    let plots = [
        against_number(&sizes),
        histogram(&sizes, &bandwidth),
        box_plot(&sizes, &statistics, &bandwidth),
    ];
    Ok(html! {
        h3 { (family.label()) }
        (charts(&plots, &legend)?)
        (note_if_cut(MAX_SIZES, family.sizes.len(), "size"))
    })
}

fn against_number(sizes: &[&Members]) -> Chart {
    let numbers = sizes
        .iter()
        .flat_map(|members| members.samples())
        .map(|sample| sample.sn);
    let (low, high) = numbers.fold((u64::MAX, 0), |(low, high), sn| (low.min(sn), high.max(sn)));
    let curve = |members: &&Members| {
        let mut bins = Bins::new(low as f64..high as f64 + 1.0, MAX_POINTS);
        for sample in members.samples() {
            bins.add((sample.sn as f64, drawable(sample.busbw_gbs)));
        }
        bins.points()
    };
    let curves: Vec<_> = sizes.par_iter().map(curve).collect();
    let title = if sizes[0].series.peer.is_some() {
        "p2p_sn"
    } else {
        "coll_sn"
    };
    Chart {
        title: "By sequence number",
        size: SIZE,
        x: Axis::linear(title, low as f64, high as f64 + 1.0),
        y: Axis::bandwidth("mean busbw", highest(&curves)),
        marks: curve_marks(curves),
    }
}

/// Outlines and not bars, so that one size cannot hide another. The last interval takes the few
/// records beyond the axis.
fn histogram(sizes: &[&Members], bandwidth: &Axis) -> Chart {
    let outline = |members: &&Members| {
        let mut bins = Bins::new(bandwidth.range.clone(), HISTOGRAM_BINS);
        members
            .samples()
            .for_each(|sample| bins.add((drawable(sample.busbw_gbs), 0.0)));
        let total = members.count() as f64;
        let steps = bins
            .means
            .iter()
            .enumerate()
            .flat_map(|(place, [values, _])| {
                let percent = 100.0 * values.count as f64 / total;
                [(bins.edge(place), percent), (bins.edge(place + 1), percent)]
            });
        steps.collect()
    };
    let outlines: Vec<Vec<_>> = sizes.par_iter().map(outline).collect();
    Chart {
        title: "Histogram",
        size: SIZE,
        x: bandwidth.clone(),
        y: Axis::linear("share of records (%)", 0.0, highest(&outlines) * 1.05),
        marks: PALETTE
            .into_iter()
            .zip(outlines.into_iter().map(Mark::Line))
            .collect(),
    }
}

fn box_plot(sizes: &[&Members], statistics: &[Statistics], bandwidth: &Axis) -> Chart {
    let half_height = 0.3_f64.min(0.09 * sizes.len() as f64);
    let mut marks = Vec::new();
    for (row, (color, of)) in PALETTE.into_iter().zip(statistics).enumerate() {
        let y = -(row as f64);
        let upright = |x, reach: f64| Mark::Line(vec![(x, y - reach), (x, y + reach)]);
        marks.extend([
            (color, Mark::Line(vec![(of.p5(), y), (of.p95(), y)])),
            (color, upright(of.p5(), half_height / 2.0)),
            (color, upright(of.p95(), half_height / 2.0)),
            (
                color,
                Mark::Area((of.p25(), y + half_height), (of.p75(), y - half_height)),
            ),
            (INK, upright(of.p50(), half_height)),
        ]);
    }
    Chart {
        title: "Box plot",
        size: SIZE,
        x: bandwidth.clone(),
        y: Axis::rows(sizes.iter().map(|members| size_label(members)).collect()),
        marks,
    }
}
