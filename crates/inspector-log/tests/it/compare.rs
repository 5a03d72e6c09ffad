//! Two runs against each other.

use inspector_log::{CompareOptions, CompareReport, ErrorKind, Job, compare};

use crate::simulation::Plan;
use crate::support::{comm, job, member};

fn run(id: &str, times: [u64; 2]) -> Job {
    job(comm(id, &[1, 2], 10, |rank, _| times[rank as usize]))
}

fn against(base: [u64; 2], new: [u64; 2]) -> CompareReport {
    compare(
        &run("a", base),
        &run("b", new),
        &CompareOptions::new().min_share(0.0),
    )
    .unwrap()
}

#[test]
fn the_transfer_ratio_tells_waiting_from_a_slower_network() {
    let ratios = |report: CompareReport| {
        (
            report.regressions()[0].ratio(),
            report.regressions()[0].transfer_ratio(),
        )
    };
    assert_eq!(ratios(against([100, 100], [100, 300])), (2.0, Some(1.0)));
    assert_eq!(ratios(against([100, 100], [200, 200])), (2.0, Some(2.0)));
}

#[test]
fn a_change_must_pass_both_thresholds() {
    let counts = |base, new| {
        let report = against([base; 2], [new; 2]);
        assert_eq!(report.passed(), report.regressions().is_empty());
        [
            report.regressions(),
            report.improvements(),
            report.unchanged(),
        ]
        .map(<[_]>::len)
    };
    assert_eq!([counts(100, 111), counts(10, 15)], [[1, 0, 0]; 2]);
    assert_eq!([counts(111, 100), counts(15, 10)], [[0, 1, 0]; 2]);
    assert_eq!(
        [counts(100, 110), counts(10, 14), counts(109, 100)],
        [[0, 0, 1]; 3]
    );
}

#[test]
fn small_groups_are_unmatched_and_p2p_has_no_transfer_ratio() {
    let sends = || (0..20).map(|_| member("a", 2, 0, 1, "Send").peer(1));
    let base = job(sends().chain(comm("a", &[1], 19, |_, _| 5)));
    let report = compare(&base, &job(sends()), &CompareOptions::new()).unwrap();
    assert_eq!(report.unchanged()[0].transfer_ratio(), None);
    assert_eq!(
        (
            report.unmatched()[0].base_count(),
            report.unmatched()[0].new_count()
        ),
        (19, 0)
    );

    let error = compare(&base, &run("b", [1, 1]), &CompareOptions::new()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::NotFound);
}

#[test]
fn a_rerun_passes_and_one_slow_link_fails() {
    let base = Plan::new(1).job();
    let against = |plan: Plan| compare(&base, &plan.job(), &CompareOptions::new()).unwrap();
    assert!((2..5).all(|seed| against(Plan::new(seed)).passed()));

    let report = against(Plan::new(2).slow_link(6, 3.0));
    let change = &report.regressions()[0];
    assert!(change.transfer_ratio() < Some(1.05) && change.slowest_ratio() > Some(2.8));
    assert_eq!(change.slowest_hosts(), ["host-0", "host-1", "host-2"]);
    assert_eq!(
        report.regressions()[1].slowest_hosts(),
        ["host-1", "host-4"]
    );
}

#[test]
fn a_change_must_matter_to_the_run() {
    // A step takes 2 ms. 30 µs more of transfer is over 0.5% of it, and of waiting under 2%.
    let passes = |new| {
        compare(&run("a", [50, 50]), &run("b", new), &CompareOptions::new())
            .unwrap()
            .passed()
    };
    assert_eq!(
        [[80, 80], [57, 57], [50, 110], [50, 150]].map(passes),
        [false, true, true, false]
    );
}

#[test]
fn sizes_that_vary_are_compared_by_bandwidth_in_bands() {
    let run = |first: u64, bytes_per_us: u64| {
        job((0..100).map(|sn| {
            let size = (2 << 20) + (first + sn * 2) * 10_000;
            let record = member("a", 2, 0, 1, "Send").peer(1).sn(sn).size(size);
            record.time_us(size / bytes_per_us).timestamp_us(sn * 1000)
        }))
    };
    let against = |bytes_per_us| {
        compare(&run(0, 4000), &run(1, bytes_per_us), &CompareOptions::new()).unwrap()
    };
    assert!(against(4000).passed() && against(4000).unmatched().is_empty());
    let report = against(1000);
    let change = &report.regressions()[0];
    assert_eq!((change.size(), change.max_size()), (2 << 20, (4 << 20) - 1));
    assert!((change.ratio() - 4.0).abs() < 0.01 && change.size_label() == "2 MiB to 4 MiB");
}

#[test]
fn long_waits_of_a_few_ranks_fail_although_the_median_stays() {
    let run = |wait: u64| {
        job(comm("a", &[1, 2, 3, 4], 20, |rank, _| {
            if rank == 0 { 100 + wait } else { 100 }
        }))
    };
    let report = compare(&run(0), &run(1500), &CompareOptions::new()).unwrap();
    assert_eq!(report.regressions()[0].ratio(), 1.0);
}
