//! Cut and corrupted files.

use std::fs;
use std::io;

use inspector_log::{
    ErrorKind, ExportFormat, ExportOptions, Job, Logs, Position, RanksOptions, ReadOptions, Reader,
    SummaryOptions, ValidateOptions, count, export, validate,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::{check, edit, errors, fixture, folder, gzip, line, stream};

#[test]
fn a_cut_anywhere_in_a_line_is_a_truncation() {
    let first = line();
    let text = first.clone() + &edit(&first, "node-a", "节点");
    for end in first.len() + 1..text.len() - 1 {
        let mut reader = Reader::from_reader(&text.as_bytes()[..end]).unwrap();
        assert_eq!(reader.by_ref().map(Result::unwrap).count(), 1);
        assert_eq!(reader.losses().truncated_files(), 1, "{end}");
    }
}

#[test]
fn truncation_fails_validation_unless_live() {
    let text = line() + "{\"head";
    assert!(
        matches!(errors(&check(&text))[..], [(Some(2), message)] if message.contains("truncated"))
    );
    assert!(
        validate(&stream(&text), &ValidateOptions::new().live(true))
            .unwrap()
            .passed()
    );
}

#[test]
fn an_invalid_last_line_is_not_forgiven_as_a_truncation() {
    for end in ["{}", "{\"head\n"] {
        let report = validate(&stream(line() + end), &ValidateOptions::new().live(true)).unwrap();
        assert_eq!((report.error_count(), report.truncated_files()), (1, 0));
    }
}

#[test]
fn an_invalid_line_stops_an_analysis_unless_it_is_skipped() {
    let text = line() + "\0\0\0\n" + &line();
    let error = count(&stream(&text), &ReadOptions::new()).unwrap_err();
    assert_eq!(
        (error.kind(), error.position()),
        (ErrorKind::Malformed, Some(Position::Line(2)))
    );
    let report = count(&stream(&text), &ReadOptions::new().skip_invalid(true)).unwrap();
    assert_eq!((report.count(), report.losses().skipped_lines()), (2, 1));

    let items = Reader::from_reader(text.as_bytes()).unwrap();
    assert_eq!(
        items.map(|item| item.is_ok()).collect::<Vec<_>>(),
        [true, false, true]
    );
}

#[test]
fn a_cut_gzip_stream_is_an_error_unless_truncation_is_forgiven() {
    let first = gzip(line());
    let whole = [first.clone(), gzip(edit(&line(), ":7,", ":8,"))].concat();
    // The last cuts leave all of the second line, but not its checksum.
    for (end, records) in [(5, 0), (first.len() + 30, 1), (whole.len() - 3, 2)] {
        let logs = || stream(&whole[..end]);
        let error = validate(&logs(), &ValidateOptions::new()).unwrap_err();
        assert_eq!(
            (error.kind(), error.position()),
            (ErrorKind::Malformed, None)
        );
        assert!(count(&logs(), &ReadOptions::new()).is_err());

        let live = validate(&logs(), &ValidateOptions::new().live(true)).unwrap();
        assert_eq!((live.records(), live.truncated_files()), (records, 1));
        let lenient = count(&logs(), &ReadOptions::new().skip_invalid(true)).unwrap();
        assert_eq!(
            (lenient.count(), lenient.losses().truncated_files()),
            (records, 1)
        );
    }
}

#[test]
fn validation_goes_on_past_an_unreadable_file() {
    let folder = folder(&[
        ("a.log.gz", &gzip(line())[..40]),
        ("b.log", line().as_bytes()),
    ]);
    let report = validate(&Logs::open(&folder).unwrap(), &ValidateOptions::new()).unwrap();
    assert!(matches!(errors(&report)[..], [(None, message)] if message.contains("gzip")));
    assert!(report.errors()[0].file().ends_with("a.log.gz"));
    let error = report.require_readable().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Malformed);
    assert!(error.message().contains("a.log.gz: "), "{error}");
    assert_eq!(
        report.to_string(),
        "FAILED: 1 valid record in 2 files, 1 error; 1 file could not be read"
    );
}

#[test]
fn a_wrong_gzip_checksum_is_an_error() {
    let mut bytes = gzip(line());
    let checksum = bytes.len() - 8;
    bytes[checksum] ^= 1;
    let error = count(&stream(bytes), &ReadOptions::new().skip_invalid(true)).unwrap_err();
    assert!(error.to_string().contains("gzip"), "{error}");
}

#[test]
fn a_file_without_records_says_so_last() {
    let report = check("x\n");
    assert_eq!(errors(&report)[1], (None, "No valid records found in file"));
    let job = Job::read(&stream(""), &ReadOptions::new()).unwrap();
    assert_eq!(
        job.summary(&SummaryOptions::new()).unwrap_err().kind(),
        ErrorKind::NotFound
    );
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200,
        rng_seed: RngSeed::Fixed(2),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_flipped_bit_loses_no_record_in_silence(
        name in prop::sample::select(vec!["v4.0-verbose.log", "v4.2.log", "v4.3.log", "v4.0.log.gz"]),
        place in any::<prop::sample::Index>(),
        bit in 0..8_u8,
    ) {
        let mut bytes = fs::read(fixture(name)).unwrap();
        *place.get_mut(&mut bytes) ^= 1 << bit;
        let Ok(report) = validate(&stream(&bytes), &ValidateOptions::new()) else {
            return Ok(());
        };
        prop_assert!(report.records() == 3 || !report.passed());

        let lenient = ReadOptions::new().skip_invalid(true);
        let job = Job::read(&stream(&bytes), &lenient).unwrap();
        prop_assert_eq!(job.records(), report.records());
        let trace = ExportOptions::new().format(ExportFormat::Trace).read(lenient);
        prop_assert_eq!(export(&stream(&bytes), &trace, io::sink()).is_ok(), job.records() > 0);
        prop_assert_eq!(job.ranks(&RanksOptions::new()).is_ok(), job.records() > 0);
    }
}
