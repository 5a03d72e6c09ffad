//! What every fuzz target does with its input.

use std::collections::BTreeSet;
use std::sync::Once;

use rocpd_compare::{
    CheckOptions, DiffOptions, FindingKind, GateOptions, GroupBy, KernelsOptions, Profile,
    ReadOptions, Result, Selection, SummaryOptions, TimeBound, check, diff, gate, kernels,
    shorten_names, summary,
};

/// Reads `bytes`, and asserts what must hold for any profile.
pub fn exercise(bytes: &[u8]) -> Result<()> {
    // Handing tiny inputs to other threads would take most of the time.
    static POOL: Once = Once::new();
    POOL.call_once(|| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1);
        pool.use_current_thread().build_global().unwrap();
    });

    let profile = Profile::from_reader(bytes)?;
    agrees_with_itself(&profile);
    survives_export(&profile);
    short_names_stay_distinct(&profile);
    never_passes_the_gate_against_itself(&profile);
    let selection = Selection::new().kernel_rename(true).skip_first(1);
    profile.select(&selection.start(TimeBound::Fraction(0.5)))?;
    Ok(())
}

/// Reads a folder that holds these files, with the values of counters.
pub fn exercise_folder(files: &[(&str, &[u8])]) -> Result<()> {
    let folder = tempfile::tempdir()?;
    for (name, bytes) in files {
        std::fs::write(folder.path().join(name), bytes)?;
    }
    let profile = Profile::open_all([&folder], &ReadOptions::new().counters(true))?;
    let report = summary(&profile, &SummaryOptions::new().skip_invalid(true))?;
    let busy: u128 = report
        .gpus()
        .iter()
        .map(|gpu| u128::from(gpu.busy_ns()))
        .sum();
    assert!(busy <= report.total_ns());
    Ok(())
}

fn never_passes_the_gate_against_itself(profile: &Profile) {
    if let Ok(report) = gate(profile, profile, &GateOptions::new().skip_invalid(true)) {
        assert!(!report.passed() && report.to_markdown().contains("FAILED"));
    }
}

fn agrees_with_itself(profile: &Profile) {
    if let Ok(report) = check(profile, profile, &CheckOptions::new()) {
        assert_eq!(
            report.count(FindingKind::OnlyLeft),
            report.count(FindingKind::OnlyRight)
        );
    }
    let options = DiffOptions::new().skip_invalid(true).min_ns(0.0);
    if let Ok(report) = diff(profile, profile, &options.group_by(GroupBy::Launch)) {
        assert!(report.passed());
    }
}

fn survives_export(profile: &Profile) {
    let Ok(listed) = kernels(profile, &KernelsOptions::new().skip_invalid(true)) else {
        return;
    };
    let mut csv = Vec::new();
    listed.write_csv(&mut csv).unwrap();
    let exported = Profile::from_reader(csv.as_slice()).unwrap();
    let options = SummaryOptions::new().skip_invalid(true);
    let [before, after] = [profile, &exported].map(|p| summary(p, &options).unwrap());
    assert_eq!(before.dispatches(), after.dispatches());
    assert_eq!(before.total_ns(), after.total_ns());
    before.write_csv(std::io::sink()).unwrap();
}

fn short_names_stay_distinct(profile: &Profile) {
    let names: BTreeSet<_> = profile.dispatches().filter_map(|d| d.name()).collect();
    let short: BTreeSet<_> = shorten_names(names.iter().copied(), 16)
        .into_iter()
        .collect();
    assert_eq!(short.len(), names.len());
    assert!(short.iter().all(|name| name.chars().count() <= 16));
}
