//! The scanner against serde_json, with blocks that end at every possible place.

use std::io::{self, Read};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Map, Value};

use super::*;

/// Gives at most `step` bytes at a time.
struct Trickle<'a> {
    bytes: &'a [u8],
    step: usize,
}

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.step.min(buffer.len());
        self.bytes.read(&mut buffer[..length])
    }
}

fn scan<T>(bytes: &[u8], step: usize, read: fn(&mut Scanner<'_>) -> Result<T>) -> Result<T> {
    let mut source = Trickle { bytes, step };
    let mut json = Scanner::new(&mut source);
    let value = read(&mut json)?;
    json.finish()?;
    Ok(value)
}

/// Builds a tree in which everything that is no unsigned integer, string or null is `false`.
fn tree(json: &mut Scanner<'_>) -> Result<Value> {
    Ok(match json.peek()? {
        b'"' => json.string()?.into(),
        b'[' => {
            let mut items = Vec::new();
            json.each_item(|json| tree(json).map(|item| items.push(item)))?;
            items.into()
        }
        b'{' => {
            let mut members = Map::new();
            json.enter_object()?;
            while let Some(key) = json.next_key()? {
                members.insert(String::from_utf8_lossy(key).into_owned(), tree(json)?);
            }
            members.into()
        }
        _ => match json.integer()? {
            Cell::Integer(value) => value.into(),
            Cell::Missing => Value::Null,
            _ => false.into(),
        },
    })
}

/// serde_json's tree, in the terms of [`tree`].
fn simplified(value: Value) -> Value {
    match value {
        Value::Array(items) => items.into_iter().map(simplified).collect(),
        Value::Object(members) => members
            .into_iter()
            .map(|(k, v)| (k, simplified(v)))
            .collect(),
        Value::Null | Value::String(_) => value,
        _ if value.is_u64() => value,
        _ => match value.as_f64() {
            Some(x) if x.is_sign_positive() && x.fract() == 0.0 && x <= 2_f64.powi(53) => {
                (x as u64).into()
            }
            _ => false.into(),
        },
    }
}

fn document() -> impl Strategy<Value = String> {
    let string = r#""([a-c é😀]|\\["\\/bfnrt]|\\u00[0-9a-fA-F]{2}|\\ud83d\\ude0[0-9]){0,12}""#;
    let leaf = prop_oneof![
        string,
        "null|true|false",
        "-?(0|[1-9][0-9]{0,20})",
        r"-?(0|[1-9][0-9]{0,5})(\.[0-9]{1,4})?([eE][+-]?[0-9]{1,2})?",
    ];
    leaf.prop_recursive(4, 24, 5, move |inner| {
        let space = "[ \t\r\n]{0,2}";
        let member = (string, space, inner.clone()).prop_map(|(k, s, v)| format!("{k}{s}:{s}{v}"));
        prop_oneof![
            (prop::collection::vec(inner, 0..5), space)
                .prop_map(|(items, s)| format!("[{s}{}{s}]", items.join(&format!("{s},{s}")))),
            (prop::collection::vec(member, 0..5), space)
                .prop_map(|(members, s)| format!("{{{s}{}{s}}}", members.join(","))),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 400,
        rng_seed: RngSeed::Fixed(6),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn values_equal_those_of_serde_json(text in document(), step in 1..40_usize) {
        let expected = simplified(serde_json::from_str(&text).unwrap());
        prop_assert_eq!(&scan(text.as_bytes(), step, tree).unwrap(), &expected);
        prop_assert_eq!(&scan(text.as_bytes(), usize::MAX, tree).unwrap(), &expected);
    }

    #[test]
    fn damage_is_refused_exactly_when_serde_json_refuses_it(
        text in document(),
        place in any::<prop::sample::Index>(),
        step in 5..40_usize,
    ) {
        let place = place.index(text.len());
        let (before, after) = text.as_bytes().split_at(place);
        let mut variants = vec![before.to_vec(), [before, &after[1..]].concat()];
        variants.extend(b"{}[],:\"\\0-+.eux \n\0".map(|byte| [before, &[byte], after].concat()));
        for bytes in variants {
            // Ignoring a value, serde_json checks its grammar, but not its UTF-8 or its range.
            let expected = serde_json::from_slice::<serde::de::IgnoredAny>(&bytes).is_ok();
            let shown = bytes.escape_ascii();
            prop_assert_eq!(scan(&bytes, step, |json| json.skip()).is_ok(), expected, "{}", shown);
            prop_assert_eq!(scan(&bytes, usize::MAX, tree).is_ok(), expected, "{}", shown);
        }
    }
}

#[test]
fn what_is_not_unicode_is_replaced() {
    let text = b"\"a\xff\\ud800b\\udc00\\ud800\\ud83d\\ude00\\ud800\"";
    for step in 1..text.len() {
        assert_eq!(scan(text, step, tree).unwrap(), "a��b��😀�");
    }
}

#[test]
fn floats_are_integers_only_if_exactly_whole_and_small() {
    let integer = |text: &str| scan(text.as_bytes(), 3, |json| json.integer()).unwrap();
    assert_eq!(integer("9007199254740992.0"), Cell::Integer(1 << 53));
    assert_eq!(integer("1200e-2"), Cell::Integer(12));
    assert_eq!(
        integer("\"0018446744073709551615\""),
        Cell::Integer(u64::MAX)
    );
    // The first two become whole numbers up to 2^53 when they are parsed as `f64`.
    let others = [
        "9007199254740993.0",
        "4503599627370497.5",
        "1e99999999999999999999",
    ];
    for text in others
        .into_iter()
        .chain(["NaN", "-Infinity", "\"1.0\"", "\"\"", "[1]"])
    {
        assert_eq!(integer(text), Cell::Other, "{text}");
    }
}
