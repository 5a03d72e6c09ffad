//! Missing ranks, early ends, contradictions and silence.

use inspector_log::{RanksOptions, RanksReport, RecordBuilder};

use crate::simulation::{Plan, START_US};
use crate::support::{job, member};

fn check(records: impl IntoIterator<Item = RecordBuilder>) -> RanksReport {
    job(records).ranks(&RanksOptions::new()).unwrap()
}

/// Rank `rank` of 4 logs the numbers `sns`, one every `period_s` seconds.
fn log(rank: u64, sns: impl Iterator<Item = u64>, period_s: u64) -> Vec<RecordBuilder> {
    let own = member("a", 4, rank, rank, "AllReduce");
    sns.map(|sn| own.clone().sn(sn).timestamp_us(sn * period_s * 1_000_000))
        .collect()
}

#[test]
fn ranks_are_missed_only_in_busy_communicators() {
    assert_eq!(
        check([log(1, 0..5, 1), log(2, 5..10, 1)].concat()).missing()[0].ranks(),
        [0, 3]
    );
    assert!(check([log(1, 0..9, 1), log(2, 0..9, 1)].concat()).passed());
}

#[test]
fn an_early_end_needs_both_collectives_and_time() {
    let ends = |last, period| {
        let report = check([log(0, 0..=30, period), log(1, 0..=last, period)].concat());
        report
            .ended_early()
            .iter()
            .map(|end| (end.process().pid(), end.later_collectives(), end.lag_s()))
            .collect::<Vec<_>>()
    };
    assert_eq!(ends(20, 7), [(1, 10, 70.0)]);
    assert_eq!(ends(21, 7), []);
    assert_eq!(ends(20, 6), []);
}

#[test]
fn gaps_and_clock_skew_are_no_finding() {
    let logs = (0..4).flat_map(|rank| log(rank, (rank..40).step_by(4), 1 + rank));
    let report = check(logs);
    assert!(report.passed());
    let first = &report.processes()[0];
    assert_eq!(
        (first.process().pid(), first.last_timestamp_us()),
        (0, 36_000_000)
    );
    let last = &first.communicators()[0];
    assert_eq!((last.sn(), last.logged_share()), (36, Some(10.0 / 37.0)));
}

#[test]
fn a_rank_with_only_p2p_records_is_behind_from_the_leaders_first() {
    let report = check(
        [
            log(0, 0..20, 10),
            vec![member("a", 4, 1, 1, "Send").peer(0)],
        ]
        .concat(),
    );
    assert_eq!(report.ended_early()[0].later_collectives(), 19);
    assert_eq!(report.missing()[0].ranks(), [2, 3]);
}

#[test]
fn conflicts() {
    let one = || member("a", 2, 0, 1, "Reduce");
    assert!(
        check([one(), one().process("node-9", 1)]).conflicts()[0]
            .reason()
            .contains("both claim rank 0")
    );
    for (n_ranks, nnodes) in [(3, 1), (2, 2)] {
        assert!(!check([one(), one().comm("a", n_ranks, nnodes).rank(1)]).passed());
    }
    assert!(
        check([one(), one().rank(1)]).passed(),
        "one process may drive two GPUs"
    );
}

#[test]
fn sizes_must_agree_within_an_instance() {
    let pair = |op| {
        [
            member("a", 2, 0, 1, op).size(8),
            member("a", 2, 1, 2, op).size(4),
        ]
    };
    assert_eq!(check(pair("Reduce")).size_mismatches()[0].sizes(), [4, 8]);
    assert!(check(pair("AllGatherV")).passed());
    assert!(
        check([pair("Reduce"), pair("Reduce")].concat()).passed(),
        "a replay is no instance"
    );
    assert!(check(pair("Send").map(|record| record.peer(0))).passed());
}

#[test]
fn silence_is_measured_from_the_newest_record() {
    let job = job(log(0, 0..=10, 1));
    let silent = |options: RanksOptions| job.ranks(&options).unwrap().silent();
    assert!(!silent(RanksOptions::new()));
    assert!(!silent(RanksOptions::new().max_silence(30.0).now(40.0)));
    assert!(silent(RanksOptions::new().max_silence(30.0).now(40.5)));
    assert!(silent(RanksOptions::new().max_silence(30.0)));
}

/// Looking for the name anew for each finding would take minutes.
#[test]
fn many_early_ends_in_an_unnamed_communicator_are_quick() {
    let own = |rank| member("a", 30_000, rank, rank, "AllReduce");
    let leader = (0..12).map(|sn| own(0).sn(sn).timestamp_us(sn * 10_000_000));
    let report = check(leader.chain((1..30_000).map(own)));
    assert_eq!(report.ended_early().len(), 29_999);
}

#[test]
fn a_silent_job_names_the_communicator_that_is_behind() {
    // In the last step, the GPUs of host 2 complete nothing.
    let mut run = Plan {
        shape: [2, 4, 1],
        ..Plan::new(1)
    }
    .run();
    run.records
        .retain(|&(gpu, step, _)| step < 29 || gpu / 2 != 2);
    let job = run.job();
    let at = |seconds| {
        RanksOptions::new()
            .max_silence(300.0)
            .now(START_US as f64 / 1e6 + seconds)
    };
    let report = job.ranks(&at(900.0)).unwrap();
    let [behind] = report.behind() else {
        panic!("{report:?}")
    };
    assert_eq!(
        (behind.comm_name(), behind.collectives()),
        (Some("tp-4"), 4)
    );
    assert_eq!(behind.hosts(), ["host-2"]);
    assert!(job.ranks(&at(10.0)).unwrap().behind().is_empty());
}

#[test]
fn replays_of_a_graph_hide_neither_a_missing_rank_nor_an_early_end() {
    let replayed = |rank, count| {
        log(rank, 0..count, 10)
            .into_iter()
            .map(|record| record.sn(0))
    };
    let report = check(
        replayed(0, 30)
            .chain(replayed(1, 30))
            .chain(replayed(2, 10)),
    );
    assert_eq!(report.missing()[0].ranks(), [3]);
    let [end] = report.ended_early() else {
        panic!("{report:?}")
    };
    assert_eq!(
        (end.rank(), end.later_collectives(), end.lag_s()),
        (2, 20, 200.0)
    );

    let sampled = log(1, (0..=30).step_by(3), 10)
        .into_iter()
        .map(|record| record.sn(0));
    assert!(
        check(replayed(0, 30).chain(sampled))
            .ended_early()
            .is_empty()
    );
}

#[test]
fn a_peer_that_most_ranks_name_is_missed() {
    let all_to_all = |ranks: &[u64]| {
        let sends = |&rank| (0..12).map(move |sn| member("a", 4, rank, rank, "Send").peer(sn % 4));
        check(ranks.iter().flat_map(sends))
    };
    assert_eq!(all_to_all(&[0, 1, 3]).missing()[0].ranks(), [2]);
    assert!(all_to_all(&[0, 1]).passed() && all_to_all(&[0, 1, 2, 3]).passed());
}
