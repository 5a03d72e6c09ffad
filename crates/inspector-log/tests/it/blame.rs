//! Slow GPUs, hosts and stages in simulated jobs.

use inspector_log::{ErrorKind, Process, StragglersOptions, StragglersReport};

use crate::simulation::{Plan, START_US};
use crate::support::job;

fn named(report: &StragglersReport) -> Vec<u64> {
    report.stragglers().iter().map(Process::pid).collect()
}

#[test]
fn healthy_jobs_pass() {
    for (seed, shape) in (0..).zip([[4, 3, 2], [8, 2, 1], [1, 4, 4], [2, 3, 3]]) {
        let report = Plan {
            shape,
            ..Plan::new(seed)
        }
        .stragglers();
        assert!(
            report.passed() && report.findings().is_empty(),
            "{report:?}"
        );
        assert!(report.delayed().is_empty() && report.warnings().is_empty());
    }
}

#[test]
fn a_slow_gpu_is_named_and_not_the_stage_that_waits_for_it() {
    let plan = Plan::new(1).slow([5], 1.3);
    let report = plan.stragglers();
    assert_eq!((named(&report), report.hosts().len()), (vec![5], 0));
    assert!(report.delayed().iter().any(|process| process.pid() == 4));
    assert!(report.slow_stages().is_empty() && report.unjudged().is_empty());

    let length = |plan: Plan| (plan.run().step_ends_us[29] - START_US) as f64;
    let cost = 1.0 - length(Plan::new(1)) / length(plan);
    let straggler = &report.straggler_details()[0];
    assert!(
        (cost..cost * 1.3).contains(&straggler.waiting_share()),
        "{cost} {straggler}"
    );
    assert!(straggler.episodes().is_empty());
}

#[test]
fn what_is_too_small_to_matter_is_evidence_but_no_failure() {
    let job = Plan::new(2).slow([5], 1.05).job();
    let report = job.stragglers(&StragglersOptions::new()).unwrap();
    assert!(report.passed() && report.late().iter().any(|late| late.process().pid() == 5));
    let strict = job
        .stragglers(&StragglersOptions::new().min_share(0.015))
        .unwrap();
    assert_eq!(named(&strict), [5]);
}

#[test]
fn findings_come_weightiest_first() {
    let report = Plan::new(3).slow([1], 1.2).slow([22], 1.6).stragglers();
    assert_eq!(named(&report), [1, 22]);
    let findings = report.findings();
    assert!(findings[0].to_string().contains("host-5 pid 22"));
    assert!(findings[1].evidence()[0].starts_with("host-0 pid 1 arrives"));
}

#[test]
fn a_slow_host_is_named_beside_the_logs_of_an_earlier_attempt() {
    let mut records = Plan::new(4).slow(4..8, 1.3).run().records;
    let earlier = Plan {
        steps: 1,
        ..Plan::new(5)
    }
    .run()
    .records;
    records.extend(earlier.into_iter().map(|(gpu, step, record)| {
        let record = record.process(format!("host-{}", gpu / 4), 100 + gpu as u64);
        (gpu, step, record.timestamp_us(START_US - 3_600_000_000))
    }));
    let job = job(records.into_iter().map(|(.., record)| record));
    let report = job.stragglers(&StragglersOptions::new()).unwrap();
    assert_eq!(
        (named(&report), report.hosts()),
        (vec![4, 5, 6, 7], &["host-1".to_owned()][..])
    );
    assert!(report.warnings()[0].contains("2 attempts"));
    assert!(matches!(&report.findings()[..], [one] if one.to_string().contains("Drain")));
}

#[test]
fn a_slow_stage_is_no_fault_of_its_hosts() {
    let report = Plan::new(6).slow(12..24, 1.3).slow([13], 1.02).stragglers();
    let [stage] = report.slow_stages() else {
        panic!("{report:?}")
    };
    assert_eq!(
        (stage.rank(), stage.hosts().join(" ")),
        (1, "host-3 host-4 host-5".to_owned())
    );
    // Four passes of 5 ms take 30% longer, in a step of 52 ms.
    assert!(
        (stage.waiting_share() - 6.0 / 52.0).abs() < 0.015,
        "{stage}"
    );
    assert!(!report.passed() && named(&report).is_empty() && report.hosts().is_empty());
}

#[test]
fn episodes_in_a_long_run_are_found_with_their_times() {
    let plan = Plan {
        shape: [4, 2, 1],
        steps: 600,
        slow_gpus: vec![(vec![2], 2.0, 100..106), (vec![2], 1.5, 400..410)],
        ..Plan::new(7)
    };
    let (report, ends_us) = (plan.stragglers(), plan.run().step_ends_us);
    assert_eq!(named(&report), [2]);
    let straggler = &report.straggler_details()[0];
    assert_eq!(straggler.episodes().len(), 2);
    for (episode, (before, last)) in straggler.episodes().iter().zip([(99, 105), (399, 409)]) {
        let period = episode.period();
        assert!(
            period.start_us().abs_diff(ends_us[before]) < 6000,
            "{episode}"
        );
        assert!(period.end_us().abs_diff(ends_us[last]) < 6000, "{episode}");
    }
    // 120 ms and 100 ms of waiting, in 14.7 s.
    assert!(
        (straggler.waiting_share() - 0.015).abs() < 0.002,
        "{straggler}"
    );
    assert!(report.evidence(straggler.process()).next().is_some());
    assert!(straggler.to_string().contains("from 2026-05-28T20:26:42."));
}

#[test]
fn work_that_varies_from_step_to_step_is_nobodys_fault() {
    let in_turn = (0..100).map(|turn| (vec![turn as usize % 8], 1.25, turn * 2..turn * 2 + 2));
    let plan = Plan {
        shape: [8, 1, 1],
        steps: 200,
        slow_gpus: in_turn.collect(),
        ..Plan::new(8)
    };
    assert!(plan.stragglers().passed());
}

#[test]
fn one_long_pause_does_not_convict_a_gpu_that_is_slightly_slow() {
    let mut run = Plan {
        shape: [4, 1, 1],
        steps: 100,
        ..Plan::new(9)
    }
    .slow([0], 1.03)
    .run();
    // The others wait a second in the first collective, as for a checkpoint that is being loaded.
    for (.., record) in &mut run.records[1..4] {
        *record = record.clone().time_us(1_000_000);
    }
    let report = run.job().stragglers(&StragglersOptions::new()).unwrap();
    assert!(
        report.passed() && report.late()[0].process().pid() == 0,
        "{report:?}"
    );
}

#[test]
fn logs_that_hold_a_sample_of_the_records_name_the_same_gpu() {
    let mut run = Plan {
        shape: [4, 3, 1],
        steps: 90,
        ..Plan::new(10)
    }
    .slow([5], 1.3)
    .run();
    run.records
        .retain(|&(gpu, step, _)| !(step + gpu as u64 / 2).is_multiple_of(3 + gpu as u64 % 3));
    assert_eq!(
        named(&run.job().stragglers(&StragglersOptions::new()).unwrap()),
        [5]
    );
}

#[test]
fn replays_of_a_graph_are_matched_or_else_not_passed() {
    let healthy = Plan {
        shape: [4, 1, 1],
        frozen_sn: 24,
        ..Plan::new(11)
    };
    let slow_in_replays = Plan {
        slow_gpus: vec![(vec![3], 1.5, 6..30)],
        ..healthy.clone()
    };
    assert!(healthy.stragglers().passed());
    assert_eq!(named(&slow_in_replays.stragglers()), [3]);

    let mut one_short = slow_in_replays.run();
    one_short.records.pop();
    let error = one_short
        .job()
        .stragglers(&StragglersOptions::new())
        .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::NotFound);
    assert!(error.message().contains("80.0% of the records"), "{error}");
}

#[test]
fn collectives_that_overlap_do_not_magnify_ordinary_differences() {
    let sharded = Plan {
        shape: [1, 8, 1],
        steps: 12,
        layers: 10,
        is_sharded: true,
        ..Plan::new(12)
    };
    // The lag of a GPU that is 1% slow is logged at each of 20 layers.
    let report = sharded.clone().slow([3], 1.01).stragglers();
    assert!(report.passed() && !report.late().is_empty(), "{report:?}");
    assert_eq!(named(&sharded.slow([3], 1.15).stragglers()), [3]);
}

#[test]
fn under_overlap_the_group_that_a_slow_gpu_blocks_is_not_named() {
    let sharded = Plan {
        shape: [4, 4, 1],
        layers: 3,
        is_sharded: true,
        ..Plan::new(13)
    };
    assert_eq!(named(&sharded.clone().slow([5], 1.3).stragglers()), [5]);
    assert_eq!(sharded.slow(4..8, 1.3).stragglers().hosts(), ["host-1"]);
}

#[test]
fn a_gpu_that_is_slow_in_every_fourth_step_is_named() {
    let now_and_then = (0..8).map(|turn| (vec![3], 1.5, turn * 4..turn * 4 + 1));
    let plan = Plan {
        shape: [1, 8, 1],
        slow_gpus: now_and_then.collect(),
        ..Plan::new(14)
    };
    assert_eq!(named(&plan.stragglers()), [3]);
}

#[test]
fn a_long_dump_interval_makes_no_stage_look_slow() {
    let plan = Plan {
        shape: [2, 3, 4],
        dump_interval_us: 400_000,
        ..Plan::new(15)
    };
    assert!(plan.stragglers().passed());
    assert_eq!(named(&plan.slow([9], 1.6).stragglers()), [9]);
}

#[test]
fn a_slow_host_is_named_although_one_of_its_gpus_is_slower_still() {
    let report = Plan::new(16).slow(4..8, 1.3).slow([5], 1.2).stragglers();
    assert_eq!(report.hosts(), ["host-1"]);
}

#[test]
fn small_messages_that_were_left_out_and_a_log_that_ends_early_accuse_nobody() {
    let mut run = Plan {
        shape: [4, 3, 1],
        ..Plan::new(17)
    }
    .slow([5], 1.3)
    .run();
    // The last 12 records of each step are the data-parallel ones. Three numbers in four are unused.
    for step in run.records.chunks_mut(60) {
        for (_, number, record) in &mut step[48..] {
            *record = record.clone().sn(*number * 4);
        }
    }
    run.records.retain(|&(gpu, step, _)| gpu != 0 || step < 12);
    assert_eq!(
        named(&run.job().stragglers(&StragglersOptions::new()).unwrap()),
        [5]
    );
}
