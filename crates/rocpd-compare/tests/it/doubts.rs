//! What a comparison says beside its verdict, and its Markdown.

use rocpd_compare::{
    DiffOptions, DiffReport, GateOptions, GroupBy, Profile, ReadOptions, diff, gate,
};
use serde_json::json;
use tempfile::TempDir;

use crate::runs::*;
use crate::support::*;

fn diffed(base: &Profile, new: &Profile) -> DiffReport {
    diff(base, new, &DiffOptions::new()).unwrap()
}

#[test]
fn a_diff_that_passes_a_doubtful_run_points_to_the_gate() {
    let rank = |name, ns, calls| [steady("fill", 100, 3), steady(name, ns, calls)].concat();
    let usual = &rank("gemm", 10_000, 10)[..];
    let doubtful = [
        (
            job(1, &[&rank("other", 20_000, 10), usual]),
            "the total kernel time grew by 49.9%",
        ),
        (
            job(1, &[&rank("gemm", 10_000, 2), usual]),
            "work is missing",
        ),
        (
            job(1, &[usual]),
            "the base has 2 processes and the new run has 1",
        ),
        (job(0, &[usual, usual]), "both sides hold the same process"),
    ];
    for (new, words) in doubtful {
        let report = diffed(&job(0, &[usual, usual]), &new);
        assert!(report.passed());
        assert_warns(report.warnings(), words);
        assert_warns(report.warnings(), "`gate`");
    }
    assert!(
        diffed(&job(0, &[usual]), &job(1, &[usual]))
            .warnings()
            .is_empty()
    );
}

#[test]
fn a_threshold_of_five_is_said_in_percent() {
    let run = open("results.db");
    assert_warns(
        diff(&run, &run, &DiffOptions::new().threshold(5.0))
            .unwrap()
            .warnings(),
        "500%",
    );
}

#[test]
fn grouping_by_launch_without_sizes_says_so() {
    let run = job(0, &[&steady("k", 5, 3)]);
    let report = diff(&run, &run, &DiffOptions::new().group_by(GroupBy::Launch)).unwrap();
    assert_warns(report.warnings(), "base: the files have no launch sizes");
}

#[test]
fn only_the_gpus_that_were_used_are_compared() {
    let json = |name: &str| {
        let run = json_with(|process| {
            process["agents"][0]["name"] = json!(name);
            let cpu =
                json!({"id": {"handle": 1}, "node_id": 0, "logical_node_id": 0, "name": "EPYC"});
            process["agents"].as_array_mut().unwrap().push(cpu);
        });
        run.unwrap()
    };
    let database =
        database_with("ALTER TABLE rocpd_info_agent$ ADD COLUMN name DEFAULT 'gfx942'").unwrap();
    assert_warns(
        diffed(&database, &json("gfx950")).warnings(),
        "gfx942 in the base, and gfx950",
    );
    assert!(
        !diffed(&database, &json("gfx942"))
            .warnings()
            .concat()
            .contains("GPUs")
    );
}

#[test]
fn changed_registers_scratch_and_lds_are_shown_however_a_run_was_read() {
    let folder = TempDir::new().unwrap();
    let path = put(&folder, "results.db", bytes("results.db"));
    let sql = "UPDATE rocpd_info_kernel_symbol$ SET arch_vgpr_count = 128 WHERE id = 2;
         UPDATE rocpd_kernel_dispatch$ SET end = end + 90000, private_segment_size = 64,
             group_segment_size = 2048 WHERE kernel_id = 2";
    let connection = rusqlite::Connection::open(&path).unwrap();
    connection.execute_batch(&sql.replace('$', SUFFIX)).unwrap();
    let changes = |base: &Profile, new: &Profile| {
        let report = diffed(base, new);
        Vec::from_iter(
            report.kernels()[0]
                .resource_changes()
                .iter()
                .map(ToString::to_string),
        )
    };
    let expected = ["vgpr_count 96 → 128", "scratch 32 → 64", "lds 1000 → 2048"];
    for timings_only in [false, true] {
        let new =
            Profile::open_all([&path], &ReadOptions::new().timings_only(timings_only)).unwrap();
        assert_eq!(changes(&open("results.json"), &new), expected);
        // rocprofv3's own CSV has another measure of the LDS.
        assert_eq!(changes(&open("kernel_trace.csv"), &new), expected[..2]);
    }
    let csv = read(text("kernel_trace.csv").replace(",1024,32,", ",1536,32,")).unwrap();
    assert_eq!(
        changes(&open("kernel_trace.csv"), &csv),
        ["lds 1024 → 1536"]
    );
}

#[test]
fn a_name_stays_text_in_markdown() {
    let name = "a|b `c` @all\n# <img>";
    let (base, new) = (
        job(0, &[&steady(name, 1000, 5)]),
        job(1, &[&steady(name, 1080, 5)]),
    );
    let comment = gate(&base, &new, &GateOptions::new())
        .unwrap()
        .to_markdown();
    assert!(
        comment.contains(r"to the total: `` a|b `c` @all\n# <img> ``"),
        "{comment}"
    );
    assert!(
        comment.contains(r"| **slower** | `` a\|b `c` @all\n# <img> `` | 5 |"),
        "{comment}"
    );
}

#[test]
fn markdown_is_cut_to_the_size_of_a_comment() {
    let names: Vec<_> = (0..500)
        .map(|n| format!("{}{n}", "x".repeat(500)))
        .collect();
    let run = |ns: u64| {
        let durations = [ns; 3];
        run_of(&Vec::from_iter(
            names.iter().map(|name| (name.as_str(), &durations[..])),
        ))
    };
    let comment = diffed(&run(10_000), &run(20_000)).to_markdown();
    assert!(
        comment.len() < 10_000 && comment.contains("and 470 more"),
        "{comment}"
    );
}
