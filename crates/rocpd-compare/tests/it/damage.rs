//! Files that were cut short or had a bit flipped.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use rocpd_compare::{CheckOptions, ErrorKind, SummaryOptions, check, summary};

use crate::support::*;

const FILES: [&str; 4] = [
    "results.json",
    "results.db",
    "kernel_trace.csv",
    "v1/kernels.csv",
];

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 150,
        rng_seed: RngSeed::Fixed(9),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_cut_json_database_or_gzip_stream_is_malformed(place in any::<Index>()) {
        for content in [bytes("results.json"), bytes("results.db"), gzip(&bytes(FILES[2]))] {
            let error = read(&content[..place.index(content.len())]).unwrap_err();
            prop_assert_eq!(error.kind(), ErrorKind::Malformed, "{}", error);
        }
    }

    #[test]
    fn a_cut_csv_never_passes_for_the_whole_run(place in any::<Index>()) {
        let content = bytes("kernel_trace.csv");
        // Without its last digit and newline, the last row reads as having an unknown grid.
        if let Ok(profile) = read(&content[..place.index(content.len() - 2)]) {
            prop_assert!(!checked(&profile, &open("results.json")).passed());
        }
    }

    #[test]
    fn a_flipped_bit_never_changes_a_time_unnoticed(place in any::<Index>(), bit in 0..8_u8) {
        for name in FILES {
            let (mut content, sound) = (bytes(name), open(name));
            *place.get_mut(&mut content) ^= 1 << bit;
            let Ok(damaged) = read(content) else { continue };
            let total = |p| summary(p, &SummaryOptions::new()).map(|report| report.total_ns()).ok();
            if check(&damaged, &sound, &CheckOptions::new()).is_ok_and(|report| report.passed()) {
                prop_assert!(total(&damaged).is_none_or(|ns| Some(ns) == total(&sound)));
            }
        }
    }
}

#[test]
fn a_database_cut_between_pages_is_malformed() {
    let content = bytes("results.db");
    for length in (512..content.len()).step_by(512) {
        assert_refused(read(&content[..length]), ErrorKind::Malformed, "cut short");
    }
}

/// A database whose dispatch table has 400 rows on many pages, and the offsets of those pages.
fn long_database(sql: &str) -> (Vec<u8>, Vec<usize>) {
    let folder = tempfile::TempDir::new().unwrap();
    let path = put(&folder, "results.db", bytes("results.db"));
    let sql = format!(
        "WITH RECURSIVE ids(id) AS (SELECT 16 UNION ALL SELECT id + 1 FROM ids WHERE id < 400)
         INSERT INTO $ (id, dispatch_id, start, end, kernel_id) SELECT id, id, id, id + 9, 1 FROM ids;
         {sql}"
    );
    let table = format!("rocpd_kernel_dispatch{SUFFIX}");
    let connection = rusqlite::Connection::open(&path).unwrap();
    connection.execute_batch(&sql.replace('$', &table)).unwrap();
    let query = "SELECT pgoffset FROM dbstat WHERE name = ?1";
    let mut statement = connection.prepare(query).unwrap();
    let offsets = statement.query_map([table], |row| row.get::<_, u32>(0));
    let offsets = offsets.unwrap().map(|offset| offset.unwrap() as usize);
    (std::fs::read(&path).unwrap(), offsets.collect())
}

#[test]
fn a_page_with_a_wrong_count_of_rows_is_damage() {
    let (sound, pages) = long_database("");
    assert!(pages.len() > 10);
    assert_eq!(read(&sound).unwrap().dispatches().count(), 400);
    for page in pages {
        let mut content = sound.clone();
        content[page + 4] -= 1;
        assert_refused(read(content), ErrorKind::Malformed, "damaged");
    }
}

#[test]
fn deleted_rows_are_no_damage() {
    let (content, _) = long_database("DELETE FROM $ WHERE id % 10 = 3 OR id > 398");
    assert_eq!(read(content).unwrap().dispatches().count(), 358);
}
