//! The verdicts as a textfile for Prometheus. CI also gives one to Prometheus's own parser.

use std::fs;
use std::path::Path;

use inspector_log::{ExportFormat, ExportOptions, Logs, RanksOptions, Shard, export};

use crate::support::{edit, line, stream};

fn metrics(log: &str, options: ExportOptions) -> inspector_log::Result<String> {
    let mut text = Vec::new();
    export(
        &stream(log),
        &options.format(ExportFormat::Prometheus),
        &mut text,
    )?;
    Ok(String::from_utf8(text).unwrap())
}

#[test]
fn a_straggler_and_the_bandwidths_become_gauges() {
    // In steps of 1 ms, rank 0 takes 100 µs and the three others 400 µs.
    let record = |index: u64| {
        let (sn, rank) = (index / 4, index % 4);
        let line = edit(&line(), "\"rank\":1", &format!("\"rank\":{rank}"));
        let line = edit(&line, ":100,", if rank == 0 { ":100," } else { ":400," });
        let line = edit(&line, ":7,", &format!(":{sn},"));
        let line = edit(&line, "1780000000000000", &format!("1780000000{sn:03}000"));
        edit(
            &edit(&line, "4101", &rank.to_string()),
            "node-a",
            r#"a\"b\\c\n"#,
        )
    };
    let options = ExportOptions::new().ranks(RanksOptions::new().max_silence(60.0));
    let text = metrics(&(0..80).map(record).collect::<String>(), options).unwrap();
    for sample in [
        r#"check_passed{check="stragglers"} 0"#,
        r#"straggler_waiting_ratio{host="a\"b\\c\n",pid="0"} 0.3"#,
        r#"transfer_bus_bandwidth_bytes_per_second{op="AllReduce",size_band="524288","#,
        "} 15000000000\n",
        "newest_record_timestamp_seconds 1780000000.019\n",
        "inspector_log_silent 1\n",
    ] {
        assert!(text.contains(sample), "no {sample} in {text}");
    }
}

#[test]
fn a_check_without_enough_data_is_not_reported_as_passed() {
    let text = metrics(&line(), ExportOptions::new()).unwrap();
    assert!(text.contains("check_judged{check=\"stragglers\"} 0") && !text.contains("passed{"));
    assert!(
        metrics(
            &line(),
            ExportOptions::new().shard(Shard::new(0, 2).unwrap())
        )
        .is_err()
    );
}

/// Users' alerts name these gauges and labels. A later release may add lines, and reword the help.
#[test]
fn every_gauge_of_version_1_is_still_written() {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    let silence = RanksOptions::new().max_silence(60.0).now(1_780_000_900.0);
    let options = ExportOptions::new()
        .format(ExportFormat::Prometheus)
        .ranks(silence);
    for job in ["straggler", "slow-link", "hung"] {
        let logs = Logs::open(fixtures.join("jobs").join(job)).unwrap();
        let mut text = Vec::new();
        export(&logs, &options, &mut text).unwrap();
        let text = String::from_utf8(text).unwrap();

        let stored = fixtures.join(format!("prometheus-v1/{job}.prom"));
        let stored = fs::read_to_string(stored).unwrap();
        assert!(stored.contains("inspector_log_export_version 1\n"));
        for line in stored.lines().filter(|line| !line.starts_with("# HELP")) {
            assert!(text.lines().any(|own| own == line), "no {line} in {text}");
        }
    }
}
