//! Two runs against each other.

use inspector_log::{CompareOptions, CompareReport, ErrorKind, Job, compare};

use crate::support::{comm, job, member};

fn run(id: &str, times: [u64; 2]) -> Job {
    job(comm(id, &[1, 2], 10, |rank, _| times[rank as usize]))
}

fn against(base: [u64; 2], new: [u64; 2]) -> CompareReport {
    compare(&run("a", base), &run("b", new), &CompareOptions::new()).unwrap()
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
