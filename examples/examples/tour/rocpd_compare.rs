//! Checks a profile's two outputs against each other, finds the busiest kernel, and gates a change.

use std::fs::{self, File};
use std::path::Path;

use rocpd_compare::{
    CheckOptions, GateOptions, Profile, ReadOptions, SummaryOptions, check, gate, summary,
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

    if let Some(gpu) = report.gpus().first() {
        let idle = gpu.idle_ns() as f64 / gpu.span_ns() as f64;
        println!(
            "  the first rank's GPU is idle {:.1}% of the time",
            100.0 * idle
        );
    }

    // The new run was saved as CSV; any format can be compared with any other.
    let new = Profile::open(data.join("new"))?;
    let report = gate(&base, &new, &GateOptions::new())?;
    println!("  gate: {report}");
    fs::write(scratch.join("comment.md"), report.to_markdown())?;
    Ok(())
}
