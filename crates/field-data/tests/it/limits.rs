//! Each documented limit.

use std::io::{self, Read};

use field_data::ErrorKind::LimitExceeded;
use field_data::{
    BalancedSchedule, Config, Monitor, SplitSpec, check, coordinate_features, tune_queries,
};

use crate::support::*;

#[track_caller]
fn assert_refused(yaml: &str, words: &str) {
    assert_fails(yaml.parse::<Config>(), LimitExceeded, words);
}

/// Each level is a list of `width` aliases of the level before.
fn aliases(first: &str, levels: usize, width: usize) -> String {
    let level = |index| {
        format!(
            "l{index}: &l{index} [{}]\n",
            format!("*l{},", index - 1).repeat(width)
        )
    };
    format!(
        "l0: &l0 {first}\n{}",
        (1..=levels).map(level).collect::<String>()
    )
}

#[test]
fn an_endless_configuration() {
    assert_fails(
        Config::from_reader(b"a: ".chain(io::repeat(b'x'))),
        LimitExceeded,
        "4 MiB",
    );
}

#[test]
fn too_much_punctuation() {
    assert_refused(&format!("{{a: [{}]}}", "1,".repeat(400_000)), "punctuation");
}

#[test]
fn deep_nesting() {
    let nested = |depth| format!("a: {}{}", "[".repeat(depth), "]".repeat(depth));
    assert!(nested(99).parse::<Config>().is_ok());
    assert_refused(&nested(100), "100 levels");
    assert_refused(&nested(100_000), "100 levels");
    assert_refused(&"- ".repeat(100_000), "100 levels");
}

#[test]
fn deep_nesting_through_aliases() {
    assert_refused(&aliases("x", 100, 1), "100 levels");
}

#[test]
fn aliases_that_multiply_nodes() {
    assert!(aliases("x", 5, 10).parse::<Config>().is_ok());
    assert_refused(&aliases("x", 30, 10), "a million nodes");
}

#[test]
fn aliases_that_multiply_text() {
    assert_refused(&aliases(&"x".repeat(10_000), 4, 10), "64 MiB");
}

#[test]
fn a_long_hexadecimal_integer() {
    assert_refused(&format!("a: 0x1{}", "0".repeat(32)), "128 bits");
}

#[test]
fn too_many_features() {
    assert_fails(coordinate_features(1 << 15, 0), LimitExceeded, "limit");
    assert_fails(
        coordinate_features(usize::MAX, usize::MAX),
        LimitExceeded,
        "limit",
    );
}

#[test]
fn too_many_fields() {
    assert_fails(
        BalancedSchedule::new((1 << 30) + 1, 1, 1, 0),
        LimitExceeded,
        "fields",
    );
}

#[test]
fn more_than_memory_holds() {
    assert_fails(
        tune_queries(1 << 31, 1 << 31, 1 << 60, 0),
        LimitExceeded,
        "memory",
    );
    let absurd = options().points(1 << 60);
    assert_fails(
        check(fixture("splits"), &[SplitSpec::new("train")], &absurd),
        LimitExceeded,
        "memory",
    );
}

#[test]
fn too_large_an_output() {
    let folder = tempfile::tempdir().unwrap();
    let schedule = BalancedSchedule::new(10, 10, 100, 0).unwrap();
    let saved = schedule.save_epochs(
        folder.path().join("out"),
        0,
        usize::MAX,
        &Monitor::default(),
    );
    assert_fails(saved, LimitExceeded, "16 TiB");
}

#[cfg(feature = "plot")]
#[test]
fn too_wide_a_plot() {
    let field = field_data::ndarray::Array3::<u8>::zeros((1, 2, 8193));
    assert_fails(field_data::FieldPlot::new(field, 0), LimitExceeded, "8192");
}
