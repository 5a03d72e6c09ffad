//! The last columns of a table, which say what a row stands for.

use std::path::Path;

use assay_examples::{Column, left, right};
use rocpd_compare::{GroupBy, KernelGroup, Profile, shorten_names};

pub(crate) const NAME_WIDTH: usize = 72;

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
        GroupBy::Process => vec![
            process(
                group.host(),
                group.pid(),
                group.process_index().unwrap_or(0),
            ),
            name,
        ],
        _ => vec![name],
    };
    groups.iter().zip(names).map(row).collect()
}

fn size(size: Option<[u64; 3]>) -> String {
    size.map_or_else(|| "-".to_owned(), |[x, y, z]| format!("{x}×{y}×{z}"))
}

/// A CSV file names no process, so its own name stands in.
pub(crate) fn process_of(profile: &Profile, index: usize) -> String {
    let content = &profile.processes()[index];
    let label = process(content.host(), content.pid(), index);
    match content.path().and_then(Path::file_name) {
        Some(file) if content.pid().is_none() => format!("{label} {}", file.display()),
        _ => label,
    }
}

fn process(host: Option<&str>, pid: Option<u64>, index: usize) -> String {
    match (host, pid) {
        (Some(host), Some(pid)) => format!("{host} pid {pid}"),
        (None, Some(pid)) => format!("pid {pid}"),
        (_, None) => format!("#{index}"),
    }
}
