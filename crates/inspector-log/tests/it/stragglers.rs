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
fn whoever_waited_is_delayed_and_no_straggler() {
    let report = judge(
        [
            waiting_for("a", &[1, 2, 3], &[1]),
            waiting_for("b", &[2, 4, 5], &[2]),
        ]
        .concat(),
    );
    assert_eq!(
        (pids(report.stragglers()), pids(report.delayed())),
        (vec![1], vec![2])
    );
}

#[test]
fn if_all_late_processes_waited_all_are_stragglers() {
    let report = judge(
        [
            waiting_for("a", &[1, 2, 3], &[1]),
            waiting_for("b", &[1, 2, 3], &[2]),
        ]
        .concat(),
    );
    assert_eq!(
        (pids(report.stragglers()), pids(report.delayed())),
        (vec![1, 2], vec![])
    );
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
fn a_slow_link_is_found_among_siblings_and_excuses_its_members() {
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
    records.extend(waiting_for("e", &[10, 11, 12], &[11]));
    let report = judge(records);
    let [slow] = report.slow_communicators() else {
        panic!("{report:?}")
    };
    assert_eq!(
        (slow.comm(), slow.ratio(), slow.siblings_us()),
        ("b", 1.25, 1200.0)
    );
    assert_eq!(slow.hosts(), ["node-1", "node-2"]);
    assert_eq!(
        (pids(report.stragglers()), pids(report.delayed())),
        (vec![], vec![11])
    );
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
