//! What makes a comparison doubtful.

use std::collections::BTreeSet;

use core_tensor::support::words;

use super::missing_work::{self, Work};
use super::options::DiffOptions;
use super::report::DiffReport;
use super::row::DiffRow;
use crate::analyse::groups::sizes_warning;
use crate::{Process, Profile, Statistics};

/// The warnings of both `diff` and `gate`.
pub(in crate::analyse) fn common(
    profiles: [&Profile; 2],
    options: &DiffOptions,
    report: &DiffReport,
) -> Vec<String> {
    let mut warnings = Vec::new();
    for (side, profile) in ["base", "new"].into_iter().zip(profiles) {
        let of_side = profile
            .warnings()
            .iter()
            .cloned()
            .chain(sizes_warning(profile, options.group_by));
        warnings.extend(of_side.map(|warning| format!("{side}: {warning}")));
    }
    warnings.extend(other_gpus(profiles));
    let thresholds = [
        ("threshold", Some(options.threshold)),
        ("total threshold", options.total_threshold),
    ];
    for (name, fraction) in thresholds {
        if let Some(fraction @ 1.0..) = fraction {
            let percent = fraction * 100.0;
            warnings.push(format!(
                "the {name} of {fraction} is a fraction, and means {percent:.0}%"
            ));
        }
    }
    warnings.extend(little_in_common(profiles, report));
    warnings
}

/// What a `diff` that passed has not judged, and `gate` would.
pub(super) fn unjudged(
    profiles: [&Profile; 2],
    options: &DiffOptions,
    report: &DiffReport,
) -> Vec<String> {
    let mut doubts = Vec::new();
    let [base, new] = profiles;
    if base.process_shared_with(new).is_some() {
        doubts.push("both sides hold the same process".to_owned());
    }
    let [base_count, new_count] =
        profiles.map(|p| p.processes().iter().filter(|p| p.has_kernels()).count());
    if base_count != new_count {
        let base = words::counted(base_count, "process");
        doubts.push(format!(
            "the base has {base} and the new run has {new_count}"
        ));
    }
    let growth = report.total_growth();
    if options.total_threshold.is_none() && growth > options.total_limit() {
        doubts.push(format!(
            "the total kernel time grew by {}",
            words::percent(growth)
        ));
    }
    let work = |row: &DiffRow| [row.base_statistics(), row.new_statistics()].map(work_of);
    doubts
        .extend(missing_work::share(report.kernels().iter().map(work)).map(missing_work::describe));

    let with_advice =
        |doubt| format!("{doubt}; `diff` judges kernels one by one, and `gate` the whole run");
    doubts.into_iter().map(with_advice).collect()
}

fn work_of(statistics: Option<&Statistics>) -> Work {
    statistics.map_or_else(Work::default, |statistics| Work {
        calls: statistics.calls() as f64,
        total_ns: statistics.total_ns() as f64,
    })
}

fn other_gpus(profiles: [&Profile; 2]) -> Option<String> {
    let [base, new] =
        profiles.map(|profile| BTreeSet::from_iter(profile.processes().iter().flat_map(used_gpus)));
    let differ = !base.is_empty() && !new.is_empty() && base != new;
    differ.then(|| {
        let [base, new] = [base, new].map(|names| words::listed(&names, names.len()));
        format!("the runs used different GPUs: {base} in the base, and {new} in the new run")
    })
}

fn used_gpus(process: &Process) -> Vec<&String> {
    let mut names: Vec<_> = process.gpu_names.values().collect();
    // A database names only the agents that were used. JSON and CSV also name the idle ones.
    if names.len() > 1 {
        let mut used = BTreeSet::new();
        used.extend(process.dispatches().iter().filter_map(|d| d.launch.gpu()));
        names = used
            .iter()
            .filter_map(|gpu| process.gpu_names.get(gpu))
            .collect();
    }
    names
}

fn little_in_common(profiles: [&Profile; 2], report: &DiffReport) -> Option<String> {
    let (mut common_ns, mut all_ns) = (0.0, 0.0);
    for row in report.kernels() {
        let base_ns = work_of(row.base_statistics()).total_ns;
        all_ns += base_ns;
        common_ns += row.new_statistics().map_or(0.0, |_| base_ns);
    }
    if !report.has_common_kernel() || common_ns >= all_ns / 2.0 {
        return None;
    }
    let [base_is_csv, new_is_csv] = profiles.map(|p| p.processes().iter().all(Process::is_csv));
    let advice = if base_is_csv == new_is_csv {
        ""
    } else {
        "; if the runs were traced with --kernel-rename, give that here too"
    };
    let share = words::percent(common_ns / all_ns);
    Some(format!(
        "the kernels that both runs have take only {share} of the base's time{advice}"
    ))
}
