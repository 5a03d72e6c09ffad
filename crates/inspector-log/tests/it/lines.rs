//! The verdict and the message for each kind of line.

use inspector_log::{ErrorKind, Record, ValidateOptions, validate};

use crate::support::{check, edit, errors, fixture_lines, line, stream};

fn fault(line: impl AsRef<[u8]>) -> String {
    Record::parse(line).unwrap_err().message().to_owned()
}

/// Each edit of `line` must give a message that starts as stated.
#[track_caller]
fn assert_faults(line: &str, edits: &[(&str, &str, &str)]) {
    for (from, to, expected) in edits {
        let edited = edit(line, from, to);
        let error = Record::parse_verbose(&edited).unwrap_err();
        assert!(error.message().starts_with(expected), "{to}: {error}");
    }
}

#[test]
fn missing_sections_and_fields() {
    assert_faults(
        &line(),
        &[
            ("\"header\"", "\"h\"", "Missing top-level section: 'header'"),
            (
                "\"metadata\"",
                "\"m\"",
                "Missing top-level section: 'metadata'",
            ),
            (
                "\"coll_perf\"",
                "\"c\"",
                "Missing top-level section: 'coll_perf'",
            ),
            ("\"n_ranks\"", "\"n\"", "Missing header field: 'n_ranks'"),
            ("\"pid\"", "\"p\"", "Missing metadata field: 'pid'"),
            ("\"coll_sn\"", "\"s\"", "Missing coll_perf field: 'coll_sn'"),
        ],
    );
}

#[test]
fn wrong_types_have_pythons_names() {
    let values = [
        ("\"1\"", "str"),
        ("1.0", "float"),
        ("1e0", "float"),
        ("true", "bool"),
        ("null", "NoneType"),
        ("[1]", "list"),
        ("{}", "dict"),
    ];
    for (value, name) in values {
        let edited = edit(&line(), "\"rank\":1", &format!("\"rank\":{value}"));
        assert_eq!(
            fault(edited),
            format!("header.rank has wrong type: expected int, got {name}")
        );
    }
    let expected = "coll_perf.coll_busbw_gbs has wrong type: expected float, got str";
    assert_eq!(fault(edit(&line(), "15.0", "\"nan\"")), expected);
}

#[test]
fn impossible_values() {
    assert_faults(
        &line(),
        &[
            (":100,", ":-1,", "coll_perf.coll_exec_time_us is negative"),
            ("15.0", "-0.5", "coll_perf.coll_busbw_gbs is negative"),
            (
                "kernel_gpu",
                "gpu",
                "coll_perf.coll_timing_source has unexpected value: 'gpu'",
            ),
            (":7,", ":-7,", "coll_perf.coll_sn is outside"),
            (
                ":7,",
                ":9223372036854775808,",
                "coll_perf.coll_sn is outside",
            ),
            ("\"rank\":1", "\"rank\":4", "header.rank is 4"),
            ("\"nnodes\":2", "\"nnodes\":0", "header.nnodes is 0"),
            ("\"nnodes\":2", "\"nnodes\":5", "header.nnodes is 5"),
            (
                "15.0",
                &"9".repeat(400),
                "coll_perf.coll_busbw_gbs is too large",
            ),
        ],
    );
    assert!(fault(edit(&line(), ":1000000,", ":18446744073708503040,")).contains("uint8"));
}

#[test]
fn the_python_scripts_fault_comes_before_ours() {
    let edited = edit(&edit(&line(), "\"rank\":1", "\"rank\":9"), "15.0", "-1");
    assert_eq!(fault(edited), "coll_perf.coll_busbw_gbs is negative");
    let edited = edit(&line(), "15.0", "-1e999");
    assert_eq!(fault(edited), "coll_perf.coll_busbw_gbs is negative");
}

#[test]
fn non_finite_numbers_fail_under_any_key() {
    for number in ["NaN", "Infinity", "inf", "1e999", "[-1e999]"] {
        let edited = edit(&line(), "{", &format!("{{\"extra\":{number},"));
        assert!(fault(edited).starts_with("Invalid JSON: "), "{number}");
    }
}

#[test]
fn repeated_keys_fail_only_if_they_are_read() {
    assert_faults(
        &line(),
        &[
            (
                "\"rank\":1",
                "\"rank\":1,\"r\\u0061nk\":1",
                "header has a repeated key: 'rank'",
            ),
            ("{", "{\"header\":0,", "Line has a repeated key: 'header'"),
        ],
    );
    assert!(Record::parse(edit(&line(), "{", "{\"x\":0,\"x\":1,")).is_ok());
}

#[test]
fn non_objects_and_bad_utf8() {
    assert_eq!(fault("42"), "Line is not an object: got int");
    let edited = edit(&line(), "\"header\":", "\"header\":[],\"h\":");
    assert_eq!(fault(edited), "header is not an object: got list");
    assert_eq!(fault(b"{\"x\":\"\xff\"}"), "Invalid UTF-8 at byte 7");
    assert_eq!(
        Record::parse("{}\n{}").unwrap_err().kind(),
        ErrorKind::InvalidArgument
    );
}

#[test]
fn what_python_accepts_is_accepted() {
    let read = |from, to| Record::parse(edit(&line(), from, to)).unwrap().unwrap();
    assert_eq!(read(":7,", ":-0,").sn(), 0);
    assert_eq!(read(":7,", ":9223372036854775807,").sn(), i64::MAX as u64);
    assert_eq!(read("15.0", "15").busbw_gbs(), 15.0);
    assert_eq!(read("15.0", "-0.0").busbw_gbs().to_bits(), 0);
    assert_eq!(read("\"dp\\/0\"", "5").comm_name(), None);
    assert_eq!(read("AllReduce", "Novel").op(), "Novel");
    assert_eq!(read("node-a", "\\u8282\\n").process().host(), "节\n");
    assert!(
        read("node-a", "\\ud800")
            .process()
            .host()
            .starts_with('\u{fffd}')
    );
    assert_eq!(read("{", "\u{a0}\x1c{\"\\ud800\":\"1e999\",").sn(), 7);
    assert_eq!(Record::parse(" \t\u{2003}").unwrap(), None);
}

#[test]
fn point_to_point_lines() {
    assert_faults(
        &fixture_lines("v4.0.log")[2],
        &[
            ("\"p2p_sn\"", "\"s\"", "Missing p2p_perf field: 'p2p_sn'"),
            ("\"p2p_peer\":3", "\"p2p_peer\":4", "p2p_perf.p2p_peer is 4"),
            (":250,", ":-1,", "p2p_perf.p2p_exec_time_us is negative"),
            ("Send", "Recv", "Missing p2p_perf.event_trace_sn"),
        ],
    );
}

#[test]
fn required_traces() {
    let verbose = &fixture_lines("v4.0-verbose.log")[0];
    assert_faults(
        verbose,
        &[
            (
                "\"event_trace_ts\"",
                "\"e\"",
                "Missing coll_perf.event_trace_ts",
            ),
            (
                "\"event_trace_sn\"",
                "\"event_trace_sn\":1,\"e\"",
                "coll_perf.event_trace_sn is not a dict",
            ),
            (
                "\"coll_stop_ts\"",
                "\"s\"",
                "Missing event_trace_ts.coll_stop_ts",
            ),
            (
                "\"kernel_events\"",
                "\"kernel_events\":{},\"k\"",
                "event_trace_sn.kernel_events is not a list",
            ),
            (
                "\"channel_id\":1",
                "\"c\":1",
                "Missing event_trace_sn.kernel_events[1].channel_id",
            ),
            (
                "[",
                "[5,",
                "event_trace_sn.kernel_events[0] is not an object",
            ),
            (
                "\"coll_start_sn\":1",
                "\"coll_start_sn\":\"1\"",
                "event_trace_sn.coll_start_sn has wrong type",
            ),
            (
                "\"kernel_start_ts\":0",
                "\"kernel_start_ts\":-1",
                "event_trace_ts.kernel_events[0].kernel_start_ts is outside",
            ),
        ],
    );
    let error = Record::parse_verbose(edit(verbose, "[", "[\"text\",")).unwrap_err();
    assert_eq!(
        error.message(),
        "Missing event_trace_sn.kernel_events[0].channel_id"
    );
    assert!(Record::parse(edit(verbose, "[", "[5,")).is_ok());
    assert!(Record::parse_verbose(verbose.replace("kernel_events", "k")).is_ok());
}

#[test]
fn blank_lines_count_and_all_three_line_ends_work() {
    for end in ["\n", "\r\n", "\r"] {
        let report = check(format!("\n{}  \n[]\n{}", line(), line()).replace('\n', end));
        assert_eq!(
            errors(&report),
            [(Some(4), "Line is not an object: got list")]
        );
        assert_eq!(report.records(), 2);
    }
}

#[test]
fn wrong_bandwidths_fail_only_when_strict() {
    // The tolerance for 15 GB/s is 0.000016.
    let lines = [
        ("15.0", "15.000015"),
        ("15.0", "15.000017"),
        ("10.0", "11"),
        (":100,", ":0,"),
        ("AllReduce", "All2All"),
    ];
    let text = lines.map(|(from, to)| edit(&line(), from, to)).concat();
    assert_eq!(check(&text).bandwidth_mismatches(), 3);
    assert!(check(&text).passed());
    let strict = validate(&stream(&text), &ValidateOptions::new().strict(true)).unwrap();
    assert!(!strict.passed() && strict.errors().is_empty());
}
