//! The tables of communicators and of the summary.

use std::cmp::Reverse;

use super::page::Page;
use crate::model::Comm;
use crate::{Group, GroupKey, Job, SummaryReport, words};

const MAX_ROWS: usize = 500;

pub(super) fn write_communicators(page: &mut Page, job: &Job) {
    let mut comms = job.comms();
    comms.sort_by_cached_key(|comm| (comm.name().is_none(), comm.name()));
    let rows: Vec<_> = comms.iter().take(MAX_ROWS).map(comm_row).collect();
    page.heading(format_args!("Communicators ({})", comms.len()));
    page.table(
        [
            "name", "id", "type", "ranks>", "nodes>", "records>", "hosts",
        ],
        &rows,
    );
    if comms.len() > MAX_ROWS {
        page.note(format_args!(
            "These are the first {MAX_ROWS} of {}.",
            comms.len()
        ));
    }
}

fn comm_row(comm: &Comm) -> [String; 7] {
    let (widest, hosts) = (comm.widest(), comm.hosts());
    let records: usize = comm.series.iter().map(|series| series.samples.len()).sum();
    [
        comm.name().unwrap_or("(unnamed)").to_owned(),
        comm.id().to_owned(),
        widest.comm_type().to_string(),
        widest.n_ranks.to_string(),
        widest.nnodes.to_string(),
        records.to_string(),
        words::listed(&hosts[..hosts.len().min(4)], hosts.len() as u64),
    ]
}

pub(super) fn write_summary(page: &mut Page, summary: &SummaryReport) {
    let mut groups: Vec<_> = summary.groups().iter().collect();
    groups.sort_by_key(|group| Reverse(group.total_time_us()));
    let rows: Vec<_> = groups
        .iter()
        .copied()
        .take(MAX_ROWS)
        .map(group_row)
        .collect();
    page.heading("Summary");
    let headings = [
        "operation",
        "size>",
        "ranks>",
        "nodes>",
        "type",
        "records>",
        "time share>",
        "median time>",
        "p99 time>",
        "median algobw>",
        "median busbw>",
    ];
    page.table(headings, &rows);
    page.note("Times include waiting for the other ranks.");
    if groups.len() > MAX_ROWS {
        page.note(format_args!(
            "These {MAX_ROWS} of {} groups take the most time.",
            groups.len()
        ));
    }
}

fn group_row(group: &Group) -> [String; 11] {
    let text = |key| group.key(key).map(ToString::to_string).unwrap_or_default();
    let size = group.key(GroupKey::Size).and_then(|size| size.as_u64());
    [
        text(GroupKey::Op),
        size.map(words::size).unwrap_or_default(),
        text(GroupKey::NRanks),
        text(GroupKey::Nnodes),
        text(GroupKey::CommType),
        group.count().to_string(),
        format!("{:.1}%", 100.0 * group.time_share()),
        words::duration(group.exec_time_us().p50()),
        words::duration(group.exec_time_us().p99()),
        format!("{:.2} GB/s", group.algobw_gbs().p50()),
        format!("{:.2} GB/s", group.busbw_gbs().p50()),
    ]
}
