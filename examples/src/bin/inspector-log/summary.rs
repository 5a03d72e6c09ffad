//! The command `summary`.

use assay_examples::human::counted;
use assay_examples::{Table, Verdict, human, note};
use core_tensor::Result;
use inspector_log::{Group, GroupKey, KeyValue, SummaryOptions, SummaryReport};

use crate::input::{Filters, Paths, Set};
use crate::text::{self, microseconds, percent, show};

/// Statistics of time and bandwidth, by group
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  inspector-log summary logs/ --by comm_name,op --skip-first 10")]
pub(crate) struct Args {
    #[command(flatten)]
    paths: Paths,

    /// Keys with commas: op, size, n_ranks, nnodes, comm_type (these five are the default), comm,
    /// comm_name, host, pid, rank, peer, algo, proto, timing_source
    #[arg(long, value_name = "KEYS", value_delimiter = ',')]
    by: Option<Vec<GroupKey>>,

    /// Keep only the shortest record of each collective: the transfer without the waiting
    #[arg(long)]
    min_over_ranks: bool,

    #[command(flatten)]
    filters: Filters,
}

impl Args {
    pub(crate) fn run(self, json: bool) -> Result<Verdict> {
        let options = SummaryOptions::new()
            .set(self.by, SummaryOptions::by)
            .min_over_ranks(self.min_over_ranks);
        let report = self.filters.job(&self.paths.logs()?)?.summary(&options)?;
        let left_out = [
            (report.unmeasured(), "without a time"),
            (
                report.unmatched(),
                "of no instance (p2p, or a repeated coll_sn)",
            ),
        ];
        for (count, why) in left_out.into_iter().filter(|&(count, _)| count > 0) {
            note(format_args!(
                "warning: left out {} {why}",
                counted(count, "record", "records")
            ));
        }
        show(&report, json, describe)?;
        Ok(Verdict::Passed)
    }
}

fn describe(report: &SummaryReport) -> Vec<String> {
    use GroupKey::{NRanks, Nnodes, Peer, Pid, Rank, Size};

    let keys = report.by().iter().map(|key| match key {
        Size | NRanks | Nnodes | Pid | Rank | Peer => format!("{key}>"),
        _ => key.to_string(),
    });
    let values = [
        "count>",
        "time share>",
        "time p50>",
        "time p99>",
        "algobw p50>",
        "busbw p5>",
        "busbw p50>",
    ];
    let mut table = Table::new(keys.chain(values.map(String::from)));
    for group in report.groups() {
        table.row(group.keys().iter().map(key_cell).chain(value_cells(group)));
    }
    let total = format!(
        "{} in {}. Bandwidths are in GB/s; --json has every statistic.",
        counted(
            report.groups().iter().map(Group::count).sum(),
            "record",
            "records"
        ),
        counted(report.groups().len() as u64, "group", "groups"),
    );
    vec![table.to_string(), total]
}

fn key_cell((key, value): &(GroupKey, KeyValue)) -> String {
    match (key, value.as_u64()) {
        (GroupKey::Size, Some(size)) => text::size(size),
        _ => value.to_string(),
    }
}

fn value_cells(group: &Group) -> [String; 7] {
    [
        human::count(group.count()),
        percent(group.time_share()),
        microseconds(group.exec_time_us().p50()),
        microseconds(group.exec_time_us().p99()),
        format!("{:.2}", group.algobw_gbs().p50()),
        format!("{:.2}", group.busbw_gbs().p5()),
        format!("{:.2}", group.busbw_gbs().p50()),
    ]
}
