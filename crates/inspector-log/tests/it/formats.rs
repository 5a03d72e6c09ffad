//! The stored files of each format, which every later release must read.

use std::fs;

use inspector_log::{CommType, Logs, Reader, Record, ValidateOptions, validate};

use crate::support::{check, fixture, gzip};

fn records(name: &str) -> Vec<Record> {
    Reader::open(fixture(name))
        .unwrap()
        .map(Result::unwrap)
        .collect()
}

#[test]
fn every_version_gives_the_same_work() {
    let mut names = vec![
        "v4.0.log",
        "v4.0.log.gz",
        "v4.0-verbose.log",
        "v4.1.log",
        "v4.2.log",
        "v4.3.log",
    ];
    names.extend(cfg!(feature = "zstd").then_some("v4.0.log.zst"));
    for name in names {
        let records = records(name);
        let work: Vec<_> = records
            .iter()
            .map(|r| (r.op(), r.size(), r.time_us(), r.peer()))
            .collect();
        let expected = [
            ("AllReduce", 1_000_000, 100, None),
            ("AllGather", 2_000_000, 400, None),
            ("Send", 4_000_000, 250, Some(3)),
        ];
        assert_eq!(work, expected, "{name}");
        for record in &records {
            assert_eq!(
                (record.comm_name(), record.comm_type()),
                (Some("dp/0"), CommType::Mixed)
            );
            assert_eq!(record.timestamp_us(), 1_780_000_000_000_000);
        }
        let report =
            validate(&Logs::open(fixture(name)).unwrap(), &ValidateOptions::new()).unwrap();
        assert!(
            report.passed() && report.bandwidth_mismatches() == 0,
            "{name}"
        );
    }
}

#[test]
fn the_kernel_start_is_the_least_that_was_seen() {
    assert_eq!(
        records("v4.0-verbose.log")[2].kernel_start_us(),
        Some(1_779_999_999_999_003)
    );
    assert_eq!(records("v4.0.log")[2].kernel_start_us(), None);
}

#[test]
fn encodings_and_concatenated_members() {
    let text = fs::read_to_string(fixture("v4.0.log")).unwrap();
    let marked = format!("\u{feff}{text}");
    let utf16: Vec<_> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let members = [gzip(&text[..100]), gzip(&text[100..])].concat();
    for bytes in [
        marked.as_bytes(),
        &utf16,
        &members,
        text.trim_end().as_bytes(),
    ] {
        assert_eq!(check(bytes), check(&text));
    }
}
