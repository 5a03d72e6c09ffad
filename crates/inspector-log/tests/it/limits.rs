//! One test for each documented limit.

use std::io::{self, Read};

use inspector_log::{ErrorKind, Logs, RanksOptions, Reader, Record, ValidateOptions, validate};

use crate::support::{check, edit, errors, fixture_lines, folder, job, line, member};

#[test]
fn a_line_over_16_mib_fails_and_reading_goes_on() {
    let limit = 16 << 20;
    // Bad UTF-8 shows that a line was looked at, and is quick to find.
    let text = [
        &vec![0xfd; limit][..],
        b"\r\n",
        &vec![0xfd; limit + 1],
        b"\r\n",
        line().as_bytes(),
        b"[]\n",
    ]
    .concat();
    let expected = [
        (Some(1), "Invalid UTF-8 at byte 1"),
        (Some(2), "Line is longer than the limit of 16 MiB"),
        (Some(4), "Line is not an object: got list"),
    ];
    assert_eq!(errors(&check(&text)), expected);
    let folder = folder(&[("a.log", &text)]);
    let report = validate(&Logs::open(&folder).unwrap(), &ValidateOptions::new()).unwrap();
    assert_eq!((errors(&report), report.records()), (expected.to_vec(), 1));
}

#[test]
fn an_endless_line_is_reported_before_its_end() {
    let error = Reader::from_reader(io::repeat(b'x'))
        .unwrap()
        .next()
        .unwrap()
        .unwrap_err();
    assert!(error.message().contains("16 MiB"));
}

#[test]
fn a_stream_is_given_up_after_a_line_of_1_gib() {
    /// Leaves the buffer as it is, which is quick in a debug build too.
    struct Endless(usize);
    impl Read for Endless {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            if self.0 < 100 {
                buffer.fill(b'x');
            }
            self.0 += 1;
            Ok(buffer.len())
        }
    }
    let error = validate(&Logs::from_reader(Endless(0)), &ValidateOptions::new()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::LimitExceeded);
}

#[test]
fn nesting_over_1000_levels_fails_the_line() {
    let nested = |depth| {
        let value = "[".repeat(depth) + &"]".repeat(depth);
        Record::parse(edit(&line(), "{", &format!("{{\"x\":{value},")))
    };
    assert!(nested(999).is_ok());
    assert!(nested(1000).unwrap_err().message().contains("nested"));
    assert!(nested(200_000).is_err());
}

#[test]
fn the_first_1000_errors_are_listed_and_all_are_counted() {
    let text = "0\n".repeat(700);
    let folder = folder(&[("a.log", text.as_bytes()), ("b.log", text.as_bytes())]);
    let report = validate(&Logs::open(&folder).unwrap(), &ValidateOptions::new()).unwrap();
    assert_eq!((report.errors().len(), report.error_count()), (1000, 1402));
    let last = &report.errors()[999];
    assert!(last.file().ends_with("b.log") && last.line() == Some(299));
}

#[test]
fn an_absurd_number_of_ranks_is_counted_but_not_listed() {
    let job = job((0..10).map(|sn| member("a", 1 << 62, 0, 1, "AllReduce").sn(sn)));
    let report = job.ranks(&RanksOptions::new()).unwrap();
    let missing = &report.missing()[0];
    assert_eq!(
        (missing.count(), missing.ranks().len()),
        ((1 << 62) - 1, 1 << 20)
    );
}

#[test]
fn the_first_1000_size_mismatches_are_listed_and_all_are_counted() {
    let record = |index: u64| {
        member("a", 2, index % 2, index % 2, "Reduce")
            .sn(index / 2)
            .size(index)
    };
    let report = job((0..2400).map(record))
        .ranks(&RanksOptions::new())
        .unwrap();
    assert_eq!(
        (report.size_mismatches().len(), report.size_mismatch_count()),
        (1000, 1200)
    );
}

#[test]
fn a_header_with_over_4_kib_of_text_is_not_inherited() {
    let batch = fixture_lines("v4.3.log").concat();
    let with_host = |len| check(edit(&batch, "node-a", &"h".repeat(len)));
    assert!(with_host(4000).passed());
    assert!(with_host(4097).errors()[0].message().contains("4 KiB"));
    assert_eq!(with_host(4097).records(), 0);
}

#[test]
fn findings_keep_256_bytes_of_a_communicators_name() {
    let job = job([member("a", 1, 0, 1, "Reduce").comm_name("节".repeat(1000))]);
    let report = job.ranks(&RanksOptions::new()).unwrap();
    let name = report.processes()[0].communicators()[0].comm_name();
    assert_eq!(name, Some(&*"节".repeat(85)));
}
