//! What every fuzz target does with its input.

use std::collections::BTreeSet;
use std::sync::Once;

use rocpd_compare::{
    CheckOptions, DiffOptions, FindingKind, GroupBy, KernelsOptions, Profile, Result,
    SummaryOptions, check, diff, kernels, shorten_names, summary,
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
    Ok(())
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
