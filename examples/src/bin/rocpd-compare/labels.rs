//! The last columns of a table, which say what a row stands for.

use assay_examples::{Column, left, right};
use rocpd_compare::{GroupBy, KernelGroup, shorten_names};

const NAME_WIDTH: usize = 72;

pub(crate) fn headings(group_by: GroupBy) -> Vec<Column> {
    match group_by {
        GroupBy::Launch => vec![right("grid"), right("workgroup"), left("kernel")],
        GroupBy::Process => vec![left("process"), left("kernel")],
        _ => vec![left("kernel")],
    }
}

/// The cells under [`headings`], for each group.
pub(crate) fn cells(groups: &[&KernelGroup], group_by: GroupBy) -> Vec<Vec<String>> {
    let names = shorten_names(groups.iter().map(|group| group.name()), NAME_WIDTH);
    let row = |(group, name): (&&KernelGroup, String)| match group_by {
        GroupBy::Launch => vec![size(group.grid()), size(group.workgroup()), name],
        GroupBy::Process => vec![process(group), name],
        _ => vec![name],
    };
    groups.iter().zip(names).map(row).collect()
}

fn size(size: Option<[u64; 3]>) -> String {
    size.map_or_else(|| "-".to_owned(), |[x, y, z]| format!("{x}×{y}×{z}"))
}

fn process(group: &KernelGroup) -> String {
    match (group.host(), group.pid()) {
        (Some(host), Some(pid)) => format!("{host} pid {pid}"),
        (None, Some(pid)) => format!("pid {pid}"),
        (_, None) => format!("#{}", group.process_index().unwrap_or(0)),
    }
}
