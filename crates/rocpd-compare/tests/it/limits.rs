//! Input beyond each limit is refused, even if it never ends.

use std::io::{self, Read};

use rocpd_compare::{ErrorKind, Profile, Result};

use crate::support::*;

fn endless(start: &str, byte: u8) -> Result<Profile> {
    Profile::from_reader(start.as_bytes().chain(io::repeat(byte)))
}

#[test]
fn json_nesting() {
    let nested = |depth: usize| {
        let (opening, closing) = ("[".repeat(depth - 1), "]".repeat(depth - 1));
        read(format!(
            r#"{{"rocprofiler-sdk-tool":[],"x":{opening}{closing}}}"#
        ))
    };
    assert!(nested(512).is_ok());
    assert_refused(nested(513), ErrorKind::LimitExceeded, "512 levels");
}

#[test]
fn json_key() {
    assert_refused(endless("{\"", b'k'), ErrorKind::LimitExceeded, "16 MiB");
}

#[test]
fn json_number() {
    assert_refused(endless("{\"x\":", b'1'), ErrorKind::LimitExceeded, "16 MiB");
}

#[test]
fn a_json_string_that_is_skipped_has_no_limit() {
    let rest = text("results.json").replacen('{', "\",", 1);
    let content = b"{\"x\":\""
        .chain(io::repeat(b'x').take(17 << 20))
        .chain(rest.as_bytes());
    assert_is_the_run(&Profile::from_reader(content).unwrap());
}

#[test]
fn csv_line() {
    assert_refused(
        endless("", 0),
        ErrorKind::LimitExceeded,
        "line 1: the line is over 16 MiB",
    );
}

#[test]
fn csv_fields() {
    let outcome = read(format!(
        "Kernel_Name,Start_Timestamp,End_Timestamp\n{}",
        ",".repeat(1 << 16)
    ));
    assert_refused(outcome, ErrorKind::LimitExceeded, "over 65536 fields");
}

#[test]
fn csv_text_above_the_header() {
    let title = format!("{}\n", "x".repeat(1023)).repeat(1024);
    let outcome = read(title + &text("kernel_trace.csv"));
    assert_refused(
        outcome,
        ErrorKind::Malformed,
        "limit of 1 MiB of text above it",
    );
}

#[test]
fn database_expansion() {
    let content = [gzip(&bytes("results.db")), gzip(&[0; 1 << 20]).repeat(200)].concat();
    assert_refused(
        read(content),
        ErrorKind::LimitExceeded,
        "200 times its size",
    );
}

#[test]
fn database_pages_that_repeat() {
    // The event table's root becomes a tower of 12 pages, each of which leads 4 times to the next.
    const PAGE: usize = 512;
    let mut content = bytes("results.db");
    let connection = rusqlite::Connection::open(fixture("results.db")).unwrap();
    let query = format!("SELECT rootpage FROM sqlite_master WHERE name = 'rocpd_event{SUFFIX}'");
    let root: u32 = connection.query_row(&query, [], |row| row.get(0)).unwrap();
    let root = (root as usize - 1) * PAGE;

    let mut page = content[root..][..PAGE].to_vec();
    for _ in 0..12 {
        content.extend(&page);
        let child = u32::try_from(content.len() / PAGE).unwrap().to_be_bytes();
        // An interior page with three cells, all at offset 256, and a right-most child.
        page = [&[5, 0, 0, 0, 3, 1, 0, 0][..], &child, &[1, 0, 1, 0, 1, 0]].concat();
        page.resize(256, 0);
        page.extend(child);
        page.resize(PAGE, 0);
    }
    content[root..][..PAGE].copy_from_slice(&page);
    let page_count = u32::try_from(content.len() / PAGE).unwrap();
    content[28..32].copy_from_slice(&page_count.to_be_bytes());
    assert_refused(
        read(content),
        ErrorKind::Malformed,
        "more rows than the file can hold",
    );
}
