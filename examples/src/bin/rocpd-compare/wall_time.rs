//! The tables of `summary` that say where the wall time went.

use std::cmp::Reverse;

use assay_examples::{Table, left, right, words};
use rocpd_compare::{Gap, GpuSummary, Profile, SummaryReport, shorten_names};

use crate::labels;

const LISTED_GAPS: usize = 5;
/// A gap's row has two names.
const NAME_WIDTH: usize = 44;

pub(crate) fn tables(profile: &Profile, report: &SummaryReport) -> [Table; 4] {
    [
        processes(profile, report),
        gpus(profile, report),
        gaps(profile, report),
        copies(report),
    ]
}

/// One process needs no table of its own.
fn processes(profile: &Profile, report: &SummaryReport) -> Table {
    let mut table = Table::new([
        left("process"),
        right("dispatches"),
        right("kernel time"),
        right("share"),
    ]);
    for process in report
        .by_process()
        .iter()
        .filter(|_| report.processes() > 1)
    {
        table.row([
            labels::process_of(profile, process.process_index()),
            words::count(process.dispatches()),
            words::nanoseconds(process.total_ns() as f64),
            words::percent(process.total_ns() as f64 / report.total_ns().max(1) as f64),
        ]);
    }
    table
}

fn gpus(profile: &Profile, report: &SummaryReport) -> Table {
    let figures = ["span", "busy", "idle", "idle share"].map(right);
    let mut table = Table::new([left("process"), left("GPU")].into_iter().chain(figures));
    for gpu in report.gpus() {
        let times =
            [gpu.span_ns(), gpu.busy_ns(), gpu.idle_ns()].map(|ns| words::nanoseconds(ns as f64));
        let share = words::percent(gpu.idle_ns() as f64 / gpu.span_ns().max(1) as f64);
        table.row(place(profile, gpu).into_iter().chain(times).chain([share]));
    }
    table
}

fn gaps(profile: &Profile, report: &SummaryReport) -> Table {
    let mut gaps: Vec<(&GpuSummary, &Gap)> = Vec::new();
    for gpu in report.gpus() {
        gaps.extend(gpu.gaps().iter().map(|gap| (gpu, gap)));
    }
    gaps.sort_by_key(|(_, gap)| Reverse(gap.duration_ns()));
    gaps.truncate(LISTED_GAPS);

    // With one GPU, the place would be the same in every row.
    let places = if report.gpus().len() > 1 { 2 } else { 0 };
    let columns = [right("largest gaps"), right("at")].into_iter();
    let columns = columns.chain([left("process"), left("GPU")].into_iter().take(places));
    let mut table = Table::new(columns.chain([left("kernel before"), left("kernel after")]));
    let names = gaps.iter().flat_map(|(_, gap)| [gap.before(), gap.after()]);
    for ((gpu, gap), names) in gaps.iter().zip(shorten_names(names, NAME_WIDTH).chunks(2)) {
        let times = [gap.duration_ns(), gap.elapsed_ns()].map(|ns| words::nanoseconds(ns as f64));
        table.row(
            times
                .iter()
                .chain(&place(profile, gpu)[..places])
                .chain(names),
        );
    }
    table
}

fn copies(report: &SummaryReport) -> Table {
    let figures = ["copies", "size", "time", "rate"].map(right);
    let mut table = Table::new([left("direction")].into_iter().chain(figures));
    for copies in report.copies() {
        let seconds = copies.total_ns() as f64 / 1e9;
        let bytes = copies.bytes().map(|bytes| bytes as f64);
        let rate = bytes.filter(|_| seconds > 0.0).map(|bytes| bytes / seconds);
        table.row([
            copies
                .direction()
                .map_or("-".to_owned(), ToString::to_string),
            words::count(copies.copies()),
            bytes.map_or("-".to_owned(), |bytes| words::bytes(bytes as u64)),
            words::nanoseconds(copies.total_ns() as f64),
            rate.map_or("-".to_owned(), |rate| {
                format!("{}/s", words::bytes(rate as u64))
            }),
        ]);
    }
    table
}

fn place(profile: &Profile, gpu: &GpuSummary) -> [String; 2] {
    let agent = match (gpu.agent(), gpu.name()) {
        (Some(agent), Some(name)) => format!("Agent {agent} ({name})"),
        (Some(agent), None) => format!("Agent {agent}"),
        (None, _) => "-".to_owned(),
    };
    [labels::process_of(profile, gpu.process_index()), agent]
}
