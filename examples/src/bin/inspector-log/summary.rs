//! The command `summary`.

use assay_examples::words::{self, counted, microseconds, percent};
use assay_examples::{Common, Table, Verdict, left, note, right};
use core_tensor::Result;
use inspector_log::{Group, GroupKey, SummaryOptions, SummaryReport};

use crate::input::{Filters, Paths, Set};
use crate::text::{list, paragraphs};

/// Statistics of time and bandwidth, by group
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  inspector-log summary logs/ --by comm_name,op --skip-first 10")]
pub(crate) struct Args {
    #[command(flatten)]
    paths: Paths,

    /// Keys with commas: op, size, n_ranks, nnodes, comm_type (these five are the default), comm,
    /// comm_name, host, pid, rank, peer, algo, proto, timing_source, size_band
    #[arg(long, value_name = "KEYS", value_delimiter = ',')]
    by: Option<Vec<GroupKey>>,

    /// Keep only the shortest record of each collective: the transfer without the waiting
    #[arg(long)]
    min_over_ranks: bool,

    /// Fail if the median bus bandwidth of large messages is below this in any group; implies
    /// --min-over-ranks
    #[arg(long, value_name = "GB_PER_S")]
    min_busbw: Option<f64>,

    #[command(flatten)]
    filters: Filters,
}

impl Args {
    pub(crate) fn run(self, common: &Common) -> Result<Verdict> {
        let options = SummaryOptions::new()
            .band_varying_sizes(self.by.is_none() && !common.json)
            .set(self.min_busbw, SummaryOptions::min_busbw_gbs)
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
                counted(count, "record")
            ));
        }
        common.show(&report, || describe(&report))?;
        Ok(report.passed().into())
    }
}

fn describe(report: &SummaryReport) -> String {
    use GroupKey::{NRanks, Nnodes, Peer, Pid, Rank, Size, SizeBand};

    let keys = report.by().iter().map(|key| match key {
        Size | SizeBand | NRanks | Nnodes | Pid | Rank | Peer => right(key.as_str()),
        _ => left(key.as_str()),
    });
    let values = [
        "count",
        "time share",
        "time p50",
        "time p99",
        "algobw p50",
        "busbw p5",
        "busbw p50",
    ];
    let mut table = Table::new(keys.chain(values.map(right)));
    for group in report.groups() {
        let labels = report.by().iter().map(|&key| group.label(key));
        table.row(labels.chain(value_cells(group)));
    }
    let total = format!("{report}. Bandwidths are in GB/s; --json has every statistic.");
    let too_slow = report
        .groups()
        .iter()
        .filter(|group| group.too_slow() == Some(true))
        .map(|group| {
            let keys = group
                .keys()
                .iter()
                .map(|&(key, _)| format!("{key} {}", group.label(key)));
            format!(
                "{:.2} GB/s: {}",
                group.busbw_gbs().p50(),
                Vec::from_iter(keys).join(", ")
            )
        });
    paragraphs([table.to_string(), list("Too slow", too_slow), total])
}

fn value_cells(group: &Group) -> [String; 7] {
    [
        words::count(group.count()),
        percent(group.time_share()),
        microseconds(group.exec_time_us().p50()),
        microseconds(group.exec_time_us().p99()),
        format!("{:.2}", group.algobw_gbs().p50()),
        format!("{:.2}", group.busbw_gbs().p5()),
        format!("{:.2}", group.busbw_gbs().p50()),
    ]
}
