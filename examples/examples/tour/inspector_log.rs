//! From the NCCL Inspector logs of a slow training job to the process that slows it down.

use std::path::Path;

use inspector_log::{
    CompareOptions, HtmlOptions, Job, Logs, ReadOptions, StragglersOptions, ValidateOptions,
    compare, validate,
};

pub(crate) fn run(data: &Path, scratch: &Path) -> core_tensor::Result<()> {
    // Invalid lines are findings in a report, not errors. `live` forgives a last line that is cut.
    let damaged = Logs::open(data.join("damaged.log"))?;
    let checked = validate(&damaged, &ValidateOptions::new().live(true))?;
    for error in checked.errors() {
        let line = error.line().unwrap_or_default();
        println!("  damaged.log, line {line}: {}", error.message());
    }

    // A job is read once, from a folder with one log for each process, and analysed many times.
    let after_warm_up = ReadOptions::new().skip_first(5);
    let healthy = Job::read(&Logs::open(data.join("healthy"))?, &after_warm_up)?;
    let slow = Job::read(&Logs::open(data.join("slow"))?, &after_warm_up)?;
    println!(
        "  today's run has {} records from {} processes",
        slow.records(),
        slow.processes().len()
    );

    // The transfers take as long as before, so the network is fine and the time goes to waiting.
    let over_four_percent = CompareOptions::new().threshold(0.04);
    for change in compare(&healthy, &slow, &over_four_percent)?.regressions() {
        println!("  slower than the healthy run: {change}");
    }

    // Several processes arrive late, but all except one were held up elsewhere first.
    let report = slow.stragglers(&StragglersOptions::new())?;
    for finding in report.findings() {
        println!("  {finding}");
    }
    let delayed = report.delayed().len();
    println!("  {delayed} more processes are late only because they waited");

    let page = slow.html_report(&HtmlOptions::new())?;
    page.save(scratch.join("report.html"))?;
    println!("  wrote report.html, {} kB", page.html().len() / 1000);
    Ok(())
}
