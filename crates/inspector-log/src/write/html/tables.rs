//! The tables of communicators and of the summary.

use std::cmp::Reverse;

use maud::{Markup, html};

use super::page::Column::{Number, Text};
use super::page::{note_if_cut, table};
use crate::model::Comm;
use crate::{Group, GroupKey, Job, SummaryReport, words};

const MAX_ROWS: usize = 500;

pub(super) fn communicators(job: &Job) -> Markup {
    let mut comms = job.comms();
    comms.sort_by_cached_key(|comm| (comm.name().is_none(), comm.name()));
    let columns = [
        Text("name"),
        Text("id"),
        Text("type"),
        Number("ranks"),
        Number("nodes"),
        Number("records"),
        Text("hosts"),
    ];
    html! {
        h2 { "Communicators (" (words::count(comms.len())) ")" }
        (table(columns, comms.iter().take(MAX_ROWS).map(comm_row)))
        @if comms.len() > MAX_ROWS { p.note { "These are the first " (MAX_ROWS) "." } }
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
        words::count(records),
        words::listed(&hosts[..hosts.len().min(4)], hosts.len()),
    ]
}

pub(super) fn summary(summary: &SummaryReport) -> Markup {
    let mut groups: Vec<_> = summary.groups().iter().collect();
    groups.sort_by_key(|group| Reverse(group.total_time_us()));
    let columns = [
        Text("operation"),
        Number("size"),
        Number("ranks"),
        Number("nodes"),
        Text("type"),
        Number("records"),
        Number("time share"),
        Number("median time"),
        Number("p99 time"),
        Number("median algobw"),
        Number("median busbw"),
    ];
    html! {
        h2 { "Summary" }
        (table(columns, groups.iter().copied().take(MAX_ROWS).map(group_row)))
        p.note { "Times include waiting for the other ranks." }
        (note_if_cut(MAX_ROWS, groups.len(), "group"))
    }
}

fn group_row(group: &Group) -> [String; 11] {
    let text = |key| group.label(key);
    [
        text(GroupKey::Op),
        text(GroupKey::Size) + &text(GroupKey::SizeBand),
        text(GroupKey::NRanks),
        text(GroupKey::Nnodes),
        text(GroupKey::CommType),
        words::count(group.count()),
        words::percent(group.time_share()),
        words::microseconds(group.exec_time_us().p50()),
        words::microseconds(group.exec_time_us().p99()),
        format!("{:.2} GB/s", group.algobw_gbs().p50()),
        format!("{:.2} GB/s", group.busbw_gbs().p50()),
    ]
}
