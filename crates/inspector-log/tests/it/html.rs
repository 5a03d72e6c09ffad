//! The HTML report.

use inspector_log::{HtmlOptions, Job, ReadOptions};

use crate::simulation::Plan;
use crate::support::{comm, edit, job, line, member, stream};

fn page(job: &Job) -> String {
    job.html_report(&HtmlOptions::new())
        .unwrap()
        .html()
        .to_owned()
}

#[test]
fn findings_come_before_the_plots_and_nothing_is_loaded() {
    let html = page(&job(comm("a", &[1, 2, 3], 20, |rank, _| {
        if rank == 1 { 400 } else { 1000 }
    })));
    let finding = html.find("node-0 pid 2 arrives 600 µs late").unwrap();
    assert!(finding < html.find("<svg").unwrap());
    assert!(
        ["http:", "https:", "src=", "href=", "<script"]
            .iter()
            .all(|text| !html.contains(text))
    );
}

#[test]
fn text_from_the_logs_is_escaped() {
    let markup = "<x>&\u{1b}";
    let records = comm(markup, &[1, 2], 20, |rank, _| 100 + 900 * rank).into_iter();
    let records = records.chain([member(markup, 2, 0, 1, markup)]);
    let html = page(&job(
        records.map(|record| record.comm_name(markup).process(markup, 1))
    ));
    assert!(!html.contains("<x") && !html.contains('\u{1b}') && html.contains("&lt;x&gt;&amp;"));
}

#[test]
fn extreme_values_can_be_drawn() {
    let most = format!(":{},", i64::MAX);
    let edits = [
        ("15.0", "1e308"),
        ("15.0", "0"),
        (":100,", ":0,"),
        (":100,", &most),
        (":7,", &most),
        (":1000000,", &most),
        (":1000000,", ":0,"),
    ];
    let lines = edits.map(|(from, to)| edit(&line(), from, to));
    for text in lines.iter().chain([&lines.concat()]) {
        let html = page(&Job::read(&stream(text), &ReadOptions::new()).unwrap());
        assert!(
            html.contains("could not be looked for") && !html.contains("NaN"),
            "{text}"
        );
    }
}

#[test]
fn the_page_stays_small_for_any_job() {
    let record = |index: u64| {
        let (name, op) = (format!("{index:0>2000}"), format!("Op{}", index % 50));
        member(&name, 1, 0, index, &op).comm_name(name).size(index)
    };
    let html = page(&job((0..1500).map(record)));
    assert!(
        html.len() < 3_000_000 && html.contains("These 40 of 50"),
        "{}",
        html.len()
    );
}

/// The rows of the heat map that have a red cell, counted from the top.
fn red_rows(html: &str) -> Vec<usize> {
    let map = &html[html.find("<svg").unwrap()..html.find("</svg>").unwrap()];
    let cells = map.lines().filter(|line| line.starts_with("<rect"));
    let mut rows = std::collections::BTreeMap::new();
    for cell in cells {
        let top: u32 = cell.split('"').nth(3).unwrap().parse().unwrap();
        let is_red = ["#FCBBA1", "#FB7C5C", "#DE2D26", "#99000D"]
            .iter()
            .any(|red| cell.contains(red));
        *rows.entry(top).or_insert(false) |= is_red;
    }
    let numbered = rows.into_values().enumerate();
    numbered
        .filter_map(|(row, is_red)| is_red.then_some(row))
        .collect()
}

#[test]
fn the_heat_map_is_red_exactly_where_the_findings_are() {
    let healthy = page(&Plan::new(1).job());
    assert!(red_rows(&healthy).is_empty() && !healthy.contains("finding bad"));

    let plan = Plan {
        slow_gpus: vec![(vec![5], 2.0, 10..16)],
        ..Plan::new(1)
    };
    let episode = page(&plan.job());
    assert_eq!(red_rows(&episode), [5]);
    assert!(episode.contains("host-1 pid 5, in 1 episode") && episode.contains(">\n20:26:4"));
}

#[test]
fn logs_that_end_unevenly_do_not_look_healthy() {
    let mut run = Plan {
        shape: [2, 4, 1],
        ..Plan::new(1)
    }
    .run();
    run.records
        .retain(|&(gpu, step, _)| step < 29 || gpu / 2 != 2);
    let html = page(&run.job());
    assert!(html.contains("on host-2 is 4 collectives behind") && !html.contains("finding good"));
}
