//! Whatever the scanner accepts, the full checks must read in the same way.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::Scanner;
use crate::read::block::{Block, Note};

const FIXTURES: [&str; 3] = [
    include_str!("../../../tests/fixtures/v1/v4.0-verbose.log"),
    include_str!("../../../tests/fixtures/v1/v4.2.log"),
    include_str!("../../../tests/fixtures/v1/v4.3.log"),
];

fn lines() -> Vec<&'static str> {
    let lines = FIXTURES.iter().flat_map(|text| text.lines());
    lines.filter(|line| !line.contains("proxy_trace")).collect()
}

fn is_scanned(line: &str) -> bool {
    let text = format!("{line}\n");
    let rest = Scanner::new(false).scan_line(text.as_bytes(), &mut Block::default());
    rest.is_some()
}

/// Reads `line` after `earlier`, which the scanner may remember. A space sends a line to the full
/// checks.
fn assert_agreement(earlier: &str, line: &str, require_trace: bool) {
    let read = |indent: &str| {
        let text = format!("{indent}{earlier}\n{indent}{line}\n");
        let block = Block::parse(text.as_bytes(), require_trace);
        let rows = block.rows.iter().map(|row| {
            let origin = block.origins.get(row.origin).cloned();
            (
                origin,
                block.operations[row.operation].clone(),
                row.measurement,
            )
        });
        let notes = block.notes.iter().map(|(line, note)| match note {
            Note::Stats { stats, .. } => (*line, Some(**stats)),
            _ => (*line, None),
        });
        (rows.collect::<Vec<_>>(), notes.collect::<Vec<_>>())
    };
    assert_eq!(read(""), read(" "), "{line}");
}

#[test]
fn takes_every_line_that_the_plugin_writes() {
    for line in lines() {
        assert!(is_scanned(line), "{line}");
        assert_agreement(line, line, false);
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 600,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn agrees_after_any_small_edit(
        line in prop::sample::select(lines()),
        place in any::<prop::sample::Index>(),
        removed in 0..3_usize,
        inserted in r#"[0-9"\\/,.:{}\[\]eEu\t é-]{0,3}"#,
        require_trace in any::<bool>(),
    ) {
        let start = place.index(line.len());
        let end = line.len().min(start + removed);
        let edited = format!("{}{inserted}{}", &line[..start], &line[end..]);
        assert_agreement(line, &edited, require_trace);
    }

    #[test]
    fn agrees_on_any_number(integer in "[0-9]{1,20}", float in r"[0-9]{1,17}(\.[0-9]{0,10})?") {
        let line = lines()[4];
        let edited = line.replace(":1000000,", &format!(":{integer},"));
        assert_agreement(line, &edited, false);
        assert_agreement(line, &line.replace(":15.0}", &format!(":{float}}}")), false);
        assert!(line.contains(":1000000,") && line.contains(":15.0}"));
    }
}
