//! Results do not depend on the number of threads.

use rocpd_compare::{
    DiffOptions, GateOptions, KernelsOptions, Profile, SummaryOptions, diff, gate, kernels, summary,
};
use serde_json::json;
use tempfile::TempDir;

use crate::support::*;

fn same_on_any_pool(work: impl Fn() -> String + Sync) -> String {
    let [one, two, eight] = [1, 2, 8].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        pool.unwrap().install(&work)
    });
    assert_eq!([&one, &one], [&two, &eight]);
    one
}

/// Writes 24 ranks, each of whose text goes through `edit`.
fn job(edit: impl Fn(u32, String) -> String) -> TempDir {
    let folder = TempDir::new().unwrap();
    for pid in 100..124 {
        let content = text("results.json").replace("\"pid\":100", &format!("\"pid\":{pid}"));
        put(&folder, format!("{pid}_results.json"), edit(pid, content));
    }
    folder
}

#[test]
fn reports() {
    let folder = job(|_, content| content);
    let reports = same_on_any_pool(|| {
        let (job, merged) = (Profile::open(&folder).unwrap(), open("merged.db"));
        let reports = json!([
            checked(&job, &merged),
            kernels(&merged, &KernelsOptions::new()).unwrap(),
            summary(&job, &SummaryOptions::new()).unwrap(),
            diff(&job, &merged, &DiffOptions::new()).unwrap(),
            gate(&job, &merged, &GateOptions::new()).unwrap(),
        ]);
        reports.to_string()
    });
    assert!(reports.contains(&format!("\"only_left\":{}", 21 * 15)));
}

#[test]
fn the_error_is_that_of_the_first_bad_file() {
    let folder = job(|pid, content| {
        if pid < 111 {
            content
        } else {
            content[..99].into()
        }
    });
    let error = same_on_any_pool(|| Profile::open(&folder).unwrap_err().to_string());
    assert!(error.contains("111_results.json"), "{error}");
}
