//! `dump_stats` lines, and the lines that inherit from them.

use inspector_log::{ReadOptions, Reader, ValidateOptions, count, validate};

use crate::support::{check, edit, errors, fixture_lines, stream};

const ORPHAN: &str = "Missing top-level section: 'header'";

/// Lines of the v4.3 fixture: 0 announces the collectives 1 and 2, the p2p 3 and the proxy 4.
fn pick(places: &[usize]) -> String {
    let lines = fixture_lines("v4.3.log");
    places.iter().map(|&place| lines[place].as_str()).collect()
}

#[test]
fn lines_beyond_the_count_inherit_nothing() {
    let report = check(pick(&[1, 0, 1, 2, 2, 3, 3, 4, 4]));
    assert_eq!(
        errors(&report),
        [1, 5, 7, 9].map(|line| (Some(line), ORPHAN))
    );
    assert_eq!(report.records(), 3);
}

#[test]
fn a_short_batch_is_an_error_at_its_own_line() {
    let report = check(pick(&[0, 1, 3, 3, 4, 0, 1, 2, 3, 4]));
    let short = "Batch is short: dump_stats.coll_records is 2, but 1 followed";
    assert_eq!(errors(&report), [(Some(1), short), (Some(4), ORPHAN)]);
    assert_eq!(report.truncated_files(), 0);
}

#[test]
fn a_short_last_batch_is_a_truncation() {
    let text = pick(&[0, 1, 2, 3]);
    assert!(check(&text).errors()[0].message().contains("truncated"));
    let live = validate(&stream(&text), &ValidateOptions::new().live(true)).unwrap();
    assert!(live.passed() && live.truncated_files() == 1);
    assert_eq!(
        count(&stream(&text), &ReadOptions::new()).unwrap().count(),
        3
    );
}

#[test]
fn invalid_lines_use_up_their_count() {
    let text = edit(&pick(&[0, 1, 2, 3, 4]), ":100,", ":-1,");
    let report = check(edit(&text, "\"p2p_peer\":3", "\"p2p_peer\":4"));
    assert_eq!(
        errors(&report)
            .iter()
            .map(|error| error.0)
            .collect::<Vec<_>>(),
        [Some(2), Some(4)]
    );
}

#[test]
fn only_a_valid_opener_of_v4_3_or_later_passes_its_header_on() {
    let records = |from, to| check(edit(&pick(&[0, 1, 2, 3, 4]), from, to)).records();
    assert_eq!(
        ["v4.2", "v4.4", "v4.10", "v5", "dev"].map(|to| records("v4.3", to)),
        [0, 3, 3, 3, 0]
    );
    let broken = edit(&pick(&[0]), "\"p2p_records\":1", "\"p2p_records\":-1");
    assert_eq!(check(pick(&[0, 1]) + &broken + &pick(&[2])).records(), 1);
}

#[test]
fn each_batch_has_its_own_origin_across_blocks() {
    let batch = pick(&[0, 1, 2, 3, 4]);
    let text: String = (0..400)
        .map(|pid| batch.replace("4101", &pid.to_string()))
        .collect();
    let records = Reader::from_reader(text.as_bytes()).unwrap();
    let pids = records.map(|record| record.unwrap().process().pid());
    assert!(pids.eq((0..1200).map(|index| index / 3)));
}

#[test]
fn drops_are_the_highest_totals_of_each_writer() {
    let log = fixture_lines("v4.1.log").concat();
    let later = edit(
        &log,
        "\"coll_dropped_total\":5",
        "\"coll_dropped_total\":20",
    );
    let text = [log.clone(), later, log.replace("0x1f", "0x20")].concat();
    assert_eq!(check(&text).dropped_records(), (20 + 2) + (5 + 2));
    assert!(check(&text).passed());
    assert!(
        !validate(&stream(&text), &ValidateOptions::new().strict(true))
            .unwrap()
            .passed()
    );
}
