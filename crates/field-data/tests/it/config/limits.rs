//! The limits of a configuration, and damage to one.

use std::io::{self, Read};

use field_data::ErrorKind::LimitExceeded;
use field_data::{Config, write_json};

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
fn deep_nesting() {
    let nested = |depth| format!("a: {}{}", "[".repeat(depth), "]".repeat(depth));
    assert!(nested(99).parse::<Config>().is_ok());
    assert_refused(&nested(100), "100 levels");
    assert_refused(&nested(100_000), "100 levels");
    assert_refused(&"{a:".repeat(100_000), "100 levels");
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
fn damaged_configurations_are_refused_or_give_strict_json() {
    for bytes in damaged(include_bytes!("../../fixtures/config.yaml"), 600) {
        if let Ok(config) = Config::from_reader(&bytes[..]) {
            let mut json = Vec::new();
            write_json(&mut json, &config).unwrap();
            serde_json::from_slice::<serde::de::IgnoredAny>(&json).unwrap();
        }
    }
}
