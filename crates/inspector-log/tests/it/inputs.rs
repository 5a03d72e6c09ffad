//! Finding, sharding and filtering logs.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use inspector_log::{
    ErrorKind, Job, Logs, Monitor, ReadOptions, Shard, ValidateOptions, count, validate,
};

use crate::support::{edit, errors, fixture, folder, gzip, line, long_log, stream};

#[test]
fn folders_are_searched_in_path_order() {
    let folder = folder(&[
        ("z.LOG", b""),
        ("sub/b.jsonl.Gz", b""),
        ("a.log.zst", b""),
        ("notes.txt", b""),
        ("x.gz", b""),
        (".ipynb_checkpoints/z-checkpoint.log", b""),
    ]);
    let logs = Logs::open(&folder).unwrap();
    let expected = ["a.log.zst", "sub/b.jsonl.Gz", "z.LOG"].map(|name| folder.path().join(name));
    assert!(logs.paths().eq(&expected));
}

#[cfg(unix)]
#[test]
fn a_link_that_leads_nowhere_is_named() {
    let folder = folder(&[("a.log", b"")]);
    std::os::unix::fs::symlink("unmounted", folder.path().join("node-b")).unwrap();
    let logs = Logs::open(&folder).unwrap();
    assert!(matches!(logs.warnings(), [warning] if warning.contains("node-b")));

    std::fs::remove_file(folder.path().join("a.log")).unwrap();
    assert!(
        Logs::open(&folder)
            .unwrap_err()
            .message()
            .contains("node-b")
    );
}

#[test]
fn missing_files_and_folders_without_logs_are_errors() {
    assert_eq!(
        Logs::open("absent.log")
            .unwrap_err()
            .path()
            .unwrap()
            .to_str(),
        Some("absent.log")
    );
    assert_eq!(
        Logs::open(folder(&[])).unwrap_err().kind(),
        ErrorKind::NotFound
    );
    let error = Logs::open(folder(&[("metrics.prom", b"")])).unwrap_err();
    assert!(error.message().contains("Prometheus"));
}

#[test]
fn a_duplicate_is_refused_whatever_the_filters() {
    let folder = folder(&[("a.log", line().as_bytes()), ("a.log.gz", &gzip(line()))]);
    let logs = Logs::open(&folder).unwrap();
    let message = count(&logs, &ReadOptions::new().coll("Send"))
        .unwrap_err()
        .to_string();
    assert!(
        message.contains("a.log.gz: ") && message.contains("a.log, "),
        "{message}"
    );
    assert!(validate(&logs, &ValidateOptions::new()).unwrap().passed());
}

#[test]
fn a_stream_is_not_read_twice() {
    let logs = stream(line());
    assert_eq!(count(&logs, &ReadOptions::new()).unwrap().count(), 1);
    assert_eq!(
        count(&logs, &ReadOptions::new()).unwrap_err().kind(),
        ErrorKind::InvalidArgument
    );
}

#[test]
fn shards_take_turns_in_path_order() {
    let logs = [1, 2, 4].map(|count| long_log(0, count));
    let folder = folder(&[
        ("a.log", logs[0].as_bytes()),
        ("b.log", logs[1].as_bytes()),
        ("c.log", logs[2].as_bytes()),
    ]);
    let logs =
        Logs::find(["b.log", "c.log", "a.log"].map(|name| folder.path().join(name))).unwrap();
    let records = |index, count| {
        let options = ValidateOptions::new().shard(Shard::new(index, count).unwrap());
        let report = validate(&logs, &options).unwrap();
        assert!(report.passed());
        report.records()
    };
    assert_eq!([records(0, 2), records(1, 2), records(3, 4)], [5, 2, 0]);
}

#[test]
fn filters() {
    let logs = Logs::open(fixture("v4.3.log")).unwrap();
    let all = ReadOptions::new;
    let expectations = [
        (all().coll("Send").coll("AllGather"), 2),
        (all().comm("0x1f"), 3),
        (all().comm("dp/0"), 3),
        (all().comm("dp"), 0),
        (all().host("node-a"), 3),
        (all().host("node-b"), 0),
        (all().min_size(2_000_000), 2),
        (all().min_size(2_000_000).max_size(2_000_000), 1),
        (all().skip_first(7), 3),
        (all().skip_first(8), 1),
        (all().since(1_780_000_000.0).until(1_780_000_000.0), 3),
        (all().since(1_780_000_000.000_001), 0),
        (all().until(1_779_999_999.999_999), 0),
    ];
    for (options, expected) in expectations {
        assert_eq!(
            count(&logs, &options).unwrap().count(),
            expected,
            "{options:?}"
        );
    }
    for options in [
        all().since(f64::NAN),
        all().since(2.0).until(1.0),
        all().min_size(2).max_size(1),
    ] {
        assert_eq!(
            count(&logs, &options).unwrap_err().kind(),
            ErrorKind::InvalidArgument
        );
    }
}

/// Plain files are cut every 256 KiB and streams every 64 KiB or so.
#[test]
fn a_line_break_on_a_border_between_pieces_counts_once() {
    let record = line().replace('\n', "\r\n");
    for border in [256 << 10, (256 << 10) + (4 << 10), (64 << 10) + 32] {
        for len in border - 3..border + 2 {
            let text = "\u{fffd}".to_owned() + &"x".repeat(len - 3) + "\r\n" + &record + "[]\r\n";
            let folder = folder(&[("a.log", text.as_bytes())]);
            for logs in [Logs::open(&folder).unwrap(), stream(&text)] {
                let report = validate(&logs, &ValidateOptions::new()).unwrap();
                let lines: Vec<_> = errors(&report).iter().map(|error| error.0).collect();
                assert_eq!(
                    (lines, report.records()),
                    (vec![Some(1), Some(3)], 1),
                    "{len}"
                );
            }
        }
    }
}

#[test]
fn progress_reaches_the_size_on_disk_and_can_cancel() {
    let (plain, packed) = (long_log(0, 50), gzip(edit(&line(), ":7,", ":8,")));
    let folder = folder(&[("a.log", plain.as_bytes()), ("b.log.gz", &packed)]);
    let (logs, total) = (
        Logs::open(&folder).unwrap(),
        (plain.len() + packed.len()) as u64,
    );
    let done = Arc::new(AtomicU64::new(0));
    let seen = Arc::clone(&done);
    let monitor = Monitor::new(move |progress| {
        assert_eq!(progress.total(), Some(total));
        seen.fetch_max(progress.done(), Ordering::Relaxed);
        ControlFlow::Continue(())
    });
    count(&logs, &ReadOptions::new().monitor(monitor)).unwrap();
    assert_eq!(done.load(Ordering::Relaxed), total);

    let cancel = ValidateOptions::new().monitor(Monitor::new(|_| ControlFlow::Break(())));
    assert_eq!(
        validate(&logs, &cancel).unwrap_err().kind(),
        ErrorKind::Cancelled
    );
}

#[test]
fn the_last_part_counts_back_from_the_newest_record_of_all_files() {
    let at = |second: u64| edit(&line(), "1780000000", &(1_780_000_000 + second).to_string());
    let (early, late) = ([0, 10, 20].map(at).concat(), [5, 25, 30].map(at).concat());
    let folder = folder(&[("a.log", early.as_bytes()), ("b.log", late.as_bytes())]);
    let (logs, last) = (Logs::open(&folder).unwrap(), ReadOptions::new().last(10.0));
    assert_eq!(count(&logs, &last).unwrap().count(), 3);
    assert_eq!(
        Job::read(&stream(early.clone() + &late), &last)
            .unwrap()
            .records(),
        3
    );
    assert_eq!(
        count(&logs, &last.clone().until(1_780_000_012.0))
            .unwrap()
            .count(),
        3
    );
    assert!(
        count(&stream(early), &last)
            .unwrap_err()
            .message()
            .contains("two passes")
    );
}

#[test]
fn replays_of_a_graph_are_not_all_taken_for_the_warm_up() {
    let options = ReadOptions::new().skip_first(10);
    assert_eq!(
        count(&stream(line().repeat(25)), &options).unwrap().count(),
        15
    );
}

#[test]
fn a_prometheus_file_is_named_as_such() {
    let text = "nccl_bus_bandwidth_gbs{node=\"n1\"} 31.5\n";
    assert!(
        count(&stream(text), &ReadOptions::new())
            .unwrap_err()
            .message()
            .contains("Prometheus")
    );
}
