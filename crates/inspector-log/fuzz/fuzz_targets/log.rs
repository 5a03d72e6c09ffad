//! Any bytes as a log. The scanner must agree with the full checks, the parallel reader with the
//! sequential one, and no analysis may panic on what they accept.

#![no_main]

use std::io::{self, Cursor};

use inspector_log::{
    CompareOptions, ExportFormat, ExportOptions, Job, Logs, RanksOptions, ReadOptions, Reader,
    Record, StragglersOptions, SummaryOptions, ValidateOptions, compare, export, validate,
};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    bytes.split(|&byte| byte == b'\n').for_each(check_line);
    let Ok(reader) = Reader::from_reader(bytes) else {
        return;
    };
    let job: Job = reader.flatten().collect();
    analyse(&job);
    // These start threads, so a sample of the inputs is enough.
    if bytes.len().is_multiple_of(8) {
        read_in_parallel(bytes, job.records());
    }
});

/// A leading space keeps a line from the scanner.
fn check_line(line: &[u8]) {
    let spaced = [b" ", line].concat();
    assert_eq!(Record::parse(line).ok(), Record::parse(&spaced).ok());
    assert_eq!(
        Record::parse_verbose(line).ok(),
        Record::parse_verbose(&spaced).ok()
    );
}

fn analyse(job: &Job) {
    let has_records = job.records() > 0;
    let summary = job.summary(&SummaryOptions::new().min_over_ranks(true));
    assert_eq!(summary.is_ok(), has_records);
    let ranks = job.ranks(&RanksOptions::new().min_collectives(2).min_later(1));
    assert_eq!(ranks.is_ok(), has_records);
    if let Ok(report) = job.stragglers(&StragglersOptions::new().min_instances(2)) {
        assert_eq!(report.findings().is_empty(), report.passed());
    }
    if let Ok(report) = compare(job, job, &CompareOptions::new().min_records(1)) {
        assert!(report.passed());
    }
}

fn read_in_parallel(bytes: &[u8], records: u64) {
    let logs = || Logs::from_reader(Cursor::new(bytes.to_vec()));
    if let Ok(report) = validate(&logs(), &ValidateOptions::new()) {
        assert_eq!(report.records(), records);
    }
    let options = ExportOptions::new().read(ReadOptions::new().skip_invalid(true));
    _ = export(&logs(), &options.clone().instances(true), io::sink());
    for format in [ExportFormat::Trace, ExportFormat::Prometheus] {
        _ = export(&logs(), &options.clone().format(format), io::sink());
    }
}
