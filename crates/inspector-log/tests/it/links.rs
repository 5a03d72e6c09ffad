//! Slow links in simulated jobs.

use inspector_log::StragglersReport;

use crate::simulation::Plan;

fn traced(report: &StragglersReport) -> Vec<u64> {
    report
        .slow_links()
        .iter()
        .map(|link| link.process().pid())
        .collect()
}

#[test]
fn a_slow_link_in_a_pipeline_is_traced_to_its_process() {
    let report = Plan::new(1).slow_link(6, 3.0).stragglers();
    assert_eq!((traced(&report), report.stragglers().len()), (vec![6], 0));
    let slow = &report.slow_communicators()[0];
    assert_eq!((slow.comm_name(), slow.is_episode()), (Some("dp-2"), false));
    // 6 ms more in a step of 54 ms.
    assert!((slow.ratio() - 3.0).abs() < 0.1 && (slow.waiting_share() - 0.11).abs() < 0.01);
    assert!(matches!(&report.findings()[..], [one] if one.to_string().contains("host-1 pid 6")));
}

#[test]
fn without_collectives_between_hosts_two_slow_hops_tell_the_process() {
    let report = Plan {
        shape: [4, 1, 4],
        ..Plan::new(2)
    }
    .slow_link(6, 4.0)
    .stragglers();
    assert_eq!((traced(&report), report.passed()), (vec![6], false));
}

#[test]
fn an_episode_needs_no_sibling_and_has_its_times() {
    let plan = Plan {
        shape: [1, 4, 1],
        steps: 100,
        slow_links: vec![(vec![1], 5.0, 40..60)],
        ..Plan::new(3)
    };
    let (report, ends_us) = (plan.stragglers(), plan.run().step_ends_us);
    let [slow] = report.slow_communicators() else {
        panic!("{report:?}")
    };
    assert_eq!(
        (slow.period().start_us(), slow.period().end_us()),
        (ends_us[40], ends_us[59])
    );
    assert!(slow.is_episode() && slow.instances() == 20 && report.stragglers().is_empty());
    assert!(
        report.findings()[0]
            .to_string()
            .contains("do not show whose link")
    );
}

#[test]
fn a_slow_link_does_not_acquit_a_slow_gpu() {
    let report = Plan::new(4).slow_link(2, 2.0).slow([6], 1.5).stragglers();
    assert_eq!(
        (traced(&report), report.stragglers()[0].pid()),
        (vec![2], 6)
    );
    assert_eq!(report.findings().len(), 2);
}

#[test]
fn a_slow_link_that_costs_next_to_nothing_passes() {
    // 1 ms more in a step of 200 ms.
    let plan = Plan {
        shape: [2, 2, 1],
        ..Plan::new(5)
    }
    .slow(0..4, 10.0);
    assert!(plan.clone().slow_link(1, 1.35).stragglers().passed());
    assert!(!plan.slow_link(1, 2.0).stragglers().passed());
}
