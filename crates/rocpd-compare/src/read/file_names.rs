//! What rocprofv3's file names say.

use std::path::Path;

use core_tensor::support::strip_suffix_in_any_case;

/// What a file holds. Of a process's files, the first kind that has kernels is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    Database,
    Json,
    Trace,
    Counters,
    Stats,
    Agents,
    Copies,
}

/// These tables have the same header as `kernel_stats.csv`.
const OTHER_STATISTICS: [&str; 8] = [
    "api_stats.csv",
    "domain_stats.csv",
    "hip_stats.csv",
    "hsa_stats.csv",
    "marker_stats.csv",
    "memory_allocation_stats.csv",
    "memory_copy_stats.csv",
    "scratch_memory_stats.csv",
];

impl Kind {
    const ALL: [Self; 7] = [
        Self::Database,
        Self::Json,
        Self::Trace,
        Self::Counters,
        Self::Stats,
        Self::Agents,
        Self::Copies,
    ];

    pub(super) fn ending(self) -> &'static str {
        match self {
            Self::Database => ".db",
            Self::Json => "results.json",
            Self::Trace => "kernel_trace.csv",
            Self::Counters => "counter_collection.csv",
            Self::Stats => "kernel_stats.csv",
            Self::Agents => "agent_info.csv",
            Self::Copies => "memory_copy_trace.csv",
        }
    }
}

/// The stem that all files of a process share, such as `4100`, and the kind of this one.
pub(super) fn parse(name: &str) -> Option<(&str, Kind)> {
    let name = without_gz(name);
    Kind::ALL.into_iter().find_map(|kind| {
        let stem = strip_suffix_in_any_case(name, kind.ending())?;
        let stem = strip_suffix_in_any_case(stem, "results").unwrap_or(stem);
        Some((stem.trim_end_matches('_'), kind))
    })
}

pub(super) fn is_other_statistics(path: &Path) -> bool {
    OTHER_STATISTICS
        .iter()
        .any(|ending| ends_with(path, ending))
}

/// Whether the file's name ends so, in any letter case and compressed or not.
pub(super) fn ends_with(path: &Path, ending: &str) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    strip_suffix_in_any_case(without_gz(&name), ending).is_some()
}

fn without_gz(name: &str) -> &str {
    strip_suffix_in_any_case(name, ".gz").unwrap_or(name)
}
