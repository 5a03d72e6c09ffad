//! Results do not depend on the number of threads.

use inspector_log::{
    ExportFormat, ExportOptions, Job, Logs, RanksOptions, ReadOptions, StragglersOptions,
    SummaryOptions, ValidateOptions, export, validate,
};
use rayon::ThreadPoolBuilder;
use serde_json::{Value, json};

use crate::support::{folder, gzip, long_log};

fn everything(logs: &Logs) -> Value {
    let lenient = ReadOptions::new().skip_invalid(true);
    let job = Job::read(logs, &lenient).unwrap();
    let exports = [ExportFormat::Csv, ExportFormat::Trace].map(|format| {
        let mut bytes = Vec::new();
        export(
            logs,
            &ExportOptions::new().format(format).read(lenient.clone()),
            &mut bytes,
        )
        .unwrap();
        String::from_utf8(bytes).unwrap()
    });
    json!({
        "validate": validate(logs, &ValidateOptions::new()).unwrap(),
        "first_error": Job::read(logs, &ReadOptions::new()).unwrap_err().to_string(),
        "summary": job.summary(&SummaryOptions::new()).unwrap(),
        "shortest": job.summary(&SummaryOptions::new().min_over_ranks(true)).unwrap(),
        "stragglers": job.stragglers(&StragglersOptions::new()).unwrap(),
        "ranks": job.ranks(&RanksOptions::new()).unwrap(),
        "exports": exports,
    })
}

#[test]
fn one_two_and_eight_threads_agree() {
    // The first file takes more than one wave on one thread, and fails later than the others.
    let folder = folder(&[
        ("a.log", (long_log(0, 5500) + "[]\n").as_bytes()),
        ("b.log.gz", &gzip("[]\n".to_owned() + &long_log(1, 1500))),
        ("c.log", (long_log(2, 100) + "{\"cut").as_bytes()),
    ]);
    let logs = Logs::open(&folder).unwrap();
    let [one, two, eight] = [1, 2, 8].map(|threads| {
        let pool = ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        pool.install(|| everything(&logs))
    });
    assert!(one == two && one == eight);
    assert_eq!(one["validate"]["records"], 7100);
    assert!(
        one["first_error"]
            .as_str()
            .unwrap()
            .contains("a.log: line 5501: ")
    );
}
