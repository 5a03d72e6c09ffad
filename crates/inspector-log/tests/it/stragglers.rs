//! Late ranks, slow links, and who is to blame.

use inspector_log::{
    ErrorKind, Process, RecordBuilder, StragglersOptions, StragglersReport, TimingSource,
};

use crate::support::{assert_close, comm, job, member};

fn judge(records: impl IntoIterator<Item = RecordBuilder>) -> StragglersReport {
    job(records).stragglers(&StragglersOptions::new()).unwrap()
}

fn pids(processes: &[Process]) -> Vec<u64> {
    processes.iter().map(Process::pid).collect()
}

/// A communicator that waits 600 µs for the processes in `late`.
fn waiting_for(id: &str, pids: &[u64], late: &[u64]) -> Vec<RecordBuilder> {
    comm(id, pids, 20, |rank, _| {
        if late.contains(&pids[rank as usize]) {
            400
        } else {
            1000
        }
    })
}

#[test]
fn the_evidence_follows_the_formulas() {
    // Rank 0's x alternates between 0.5 and 0.7. The median rank's is 0.
    let report = judge(comm("a", &[1, 2, 3, 4], 20, |rank, sn| match rank {
        0 => [500, 300][sn as usize % 2],
        _ => 1000,
    }));
    let [late] = report.late() else {
        panic!("{report:?}")
    };
    assert_eq!(
        (late.rank(), late.instances(), late.lateness_us()),
        (0, 20, 600.0)
    );
    assert_close(late.score(), 0.6);
    assert_close(late.standard_error(), 0.1 / 19_f64.sqrt());
    assert!(!report.passed() && report.hosts().is_empty());
}

#[test]
fn each_threshold_can_acquit() {
    let job = job(comm("a", &[1, 2, 3, 4], 20, |rank, sn| {
        if rank == 0 { 300 + sn % 2 * 200 } else { 1000 }
    }));
    let strict = StragglersOptions::new;
    for options in [
        strict().min_score(0.61),
        strict().min_lateness_us(601.0),
        strict().late_sigma(27.0),
        strict().suspect_sigma(27.0),
    ] {
        assert!(job.stragglers(&options).unwrap().passed(), "{options:?}");
    }
    assert_eq!(
        job.stragglers(&strict().min_instances(21))
            .unwrap_err()
            .kind(),
        ErrorKind::NotFound
    );
    assert_eq!(
        job.stragglers(&strict().min_score(f64::NAN))
            .unwrap_err()
            .kind(),
        ErrorKind::InvalidArgument
    );
}

#[test]
fn whoever_is_late_only_after_waiting_is_delayed() {
    // Process 2 waits 600 µs for process 1, and then makes 4 and 5 wait as long.
    let first = comm("a", &[1, 2, 3], 20, |rank, _| {
        [100, 700, 700][rank as usize]
    });
    let second = comm("b", &[2, 4, 5], 20, |rank, _| {
        [100, 700, 700][rank as usize]
    });
    let others = [3, 4, 5, 1].map(|pid| comm(&format!("own-{pid}"), &[pid], 20, |_, _| 100));
    let report = judge([first, second, others.concat()].concat());
    assert_eq!(
        (pids(report.stragglers()), pids(report.delayed())),
        (vec![1], vec![2])
    );
    assert_close(report.straggler_details()[0].waiting_share(), 0.3);
    assert!(report.warnings()[0].contains("another stage"));
}

#[test]
fn records_without_timestamps_are_judged_by_their_times_alone() {
    let records = waiting_for("a", &[1, 2, 3], &[2]).into_iter();
    let report = judge(records.map(|record| record.timestamp_us(0)));
    assert_close(report.straggler_details()[0].waiting_share(), 0.6);
}

#[test]
fn times_that_exceed_the_run_are_pointed_out() {
    let report = judge(comm("a", &[1, 2], 40, |_, _| 9000));
    assert!(report.warnings()[0].contains("more than its run"));
}

#[test]
fn a_host_is_named_only_if_all_its_processes_straggle() {
    let report = judge(waiting_for(
        "a",
        &[10, 11, 20, 21, 30, 31, 32],
        &[10, 11, 20],
    ));
    assert_eq!(report.hosts(), ["node-1"]);
}

#[test]
fn a_slow_link_is_found_among_siblings() {
    let links = [
        ("a", [10, 20], 1000),
        ("b", [11, 21], 1500),
        ("c", [12, 22], 1400),
        ("d", [13, 23], 1200),
    ];
    let mut records: Vec<_> = links
        .iter()
        .flat_map(|&(id, pids, time)| comm(id, &pids, 20, move |_, _| time))
        .collect();
    records.extend(comm("e", &[10, 11, 12], 20, |rank, _| {
        [600, 100, 200][rank as usize]
    }));
    let report = judge(records);
    let [slow] = report.slow_communicators() else {
        panic!("{report:?}")
    };
    assert_eq!(
        (slow.comm(), slow.ratio(), slow.siblings_us()),
        ("b", 1.25, 1200.0)
    );
    assert_eq!(slow.hosts(), ["node-1", "node-2"]);
    assert!(report.stragglers().is_empty() && pids(report.delayed()).contains(&11));
    assert_eq!(
        report
            .unjudged()
            .iter()
            .map(|comm| comm.comm())
            .collect::<Vec<_>>(),
        ["e"]
    );
}

#[test]
fn unsuitable_records_are_not_evidence() {
    let late = || waiting_for("a", &[1, 2, 3], &[1]).into_iter();
    let rooted = (0..60).map(|i| {
        member("a", 3, i % 3, i % 3, "Broadcast")
            .sn(i / 3)
            .time_us(1 + i % 3 * 500)
    });
    let jobs = [
        job(late().map(|record| record.timing_source(TimingSource::KernelCpu))),
        job(late().map(|record| record.time_us(0))),
        job(late().chain(late().take(1))),
        job(rooted),
    ];
    for job in jobs {
        let error = job.stragglers(&StragglersOptions::new()).unwrap_err();
        assert!(error.message().starts_with("not enough data"));
    }
}
