//! Checks a profile's two outputs against each other, finds the busiest kernel, and compares runs.

use std::fs::File;
use std::path::Path;

use rocpd_compare::{
    CheckOptions, DiffOptions, Profile, ReadOptions, SummaryOptions, Verdict, check, diff, summary,
};

pub(crate) fn run(data: &Path, scratch: &Path) -> core_tensor::Result<()> {
    // rocprofv3 wrote each of two ranks as JSON and as a database.
    let (json, base) = Profile::open_json_and_databases(data.join("base"), &ReadOptions::new())?;
    let report = check(&json, &base, &CheckOptions::new())?;
    println!(
        "  JSON against databases: {} dispatches of {} processes matched, {} faults",
        report.matched(),
        report.left().processes(),
        report.findings().len(),
    );

    // This database has lost one dispatch, and another ends a nanosecond late.
    let rank = Profile::open(data.join("base/4100_results.json"))?;
    let damaged = Profile::open(data.join("damaged.db"))?;
    for finding in check(&rank, &damaged, &CheckOptions::new())?.findings() {
        println!("  damaged.db: {finding}");
    }

    let report = summary(&base, &SummaryOptions::new())?;
    report.write_csv(File::create(scratch.join("kernel_stats.csv"))?)?;
    if let Some(busiest) = report.kernels().first() {
        println!(
            "  {} takes {:.0}% of the kernel time, {:.0} µs a call",
            busiest.group().name(),
            busiest.percent(),
            busiest.statistics().median_ns() / 1e3,
        );
    }

    // The new run was saved as CSV; any format can be compared with any other.
    let new = Profile::open(data.join("new"))?;
    for row in diff(&base, &new, &DiffOptions::new())?.kernels() {
        if let Some(change) = row.median_change()
            && row.verdict() != Verdict::Same
        {
            println!(
                "  {} in the new run, {:.0} µs to {:.0} µs: {}",
                row.verdict(),
                change.base_ns() / 1e3,
                change.new_ns() / 1e3,
                row.group().name(),
            );
        }
    }
    Ok(())
}
