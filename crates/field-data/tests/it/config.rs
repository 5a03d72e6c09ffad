//! Configurations, against PyYAML.

mod limits;

use std::collections::BTreeMap;

use field_data::ErrorKind::{Malformed, NotFound, Unsupported};
use field_data::{Config, ConfigWarningKind, Position, write_json};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::support::*;

const YAML: &str = include_str!("../fixtures/config.yaml");

fn parse(text: &str) -> field_data::Result<Config> {
    text.parse()
}

#[test]
fn equals_pyyaml_and_json_dumps_however_it_was_saved() {
    let windows = format!("\u{feff}{}", YAML.replace('\n', "\r\n"));
    let utf16 = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [YAML.into(), windows.into_bytes(), utf16] {
        let mut json = Vec::new();
        write_json(&mut json, &Config::from_reader(&bytes[..]).unwrap()).unwrap();
        assert_eq!(
            String::from_utf8(json).unwrap(),
            include_str!("../fixtures/config.json")
        );
    }
}

#[test]
fn a_block_at_the_end_of_the_file_gains_no_line_break() {
    let blocks = [
        ("|\n  é", "é"),
        (">+\n  x\n  场", "x 场"),
        ("|+\n  x\n  ", "x\n"),
        ("|\n  x\n", "x\n"),
        ("|\n  x\n  ", "x\n"),
        ("|\n  x\u{2028}  ", "x\u{2028}"),
        ("|\n  x\n    ", "x\n  "),
        ("|\n  x\n # c", "x\n"),
        ("|\n  x\nb: 1", "x\n"),
    ];
    for (block, text) in blocks {
        assert_eq!(
            parse(&format!("# é\nü: é\na: {block}"))
                .unwrap()
                .get::<&str>("a")
                .unwrap(),
            text,
            "{block:?}"
        );
    }
}

/// The values are `yaml.safe_load`'s.
#[test]
fn the_syntax_is_pyyamls() {
    let texts = [
        ("a: [\n  'x',\n  'y'\n]", json!(["x", "y"])),
        ("a: [1,\n2]", json!([1, 2])),
        ("a: {\nb: 1\n}", json!({"b": 1})),
        ("a: 'x\ny'", json!("x y")),
        ("a: [1,2]# c", json!([1, 2])),
        ("a: \"x\"# c", json!("x")),
        ("a: [-, +]", json!(["-", "+"])),
        ("b: &k x\na: {*k: 1}", json!({"x": 1})),
        (
            "a: {é:[1], c:{d:}, e:, f: g:h}",
            json!({"é": [1], "c": {"d": null}, "e": null, "f": "g:h"}),
        ),
        ("a: x[:, :]! # [!b, c:]", json!("x[:, :]!")),
        ("a: ['x:[', hi!, \"!,\"]", json!(["x:[", "hi!", "!,"])),
        ("a: [!<tag:yaml.org,2002:str> 1, b!,]", json!(["1", "b!"])),
    ];
    for (text, value) in texts {
        assert_eq!(json!(parse(text).unwrap())["a"], value, "{text:?}");
    }
}

#[test]
fn what_json_lacks_becomes_text() {
    let config = parse("a: [-.INF, .NaN, 2031-04-05, !!timestamp 2031-04-05 10:00:00]").unwrap();
    assert_eq!(
        json!(config),
        json!({"a": ["-inf", "nan", "2031-04-05", "2031-04-05 10:00:00"]})
    );
    assert_eq!(config.get::<f64>("a.0").unwrap(), f64::NEG_INFINITY);
}

#[test]
fn likely_mistakes_are_warned_of() {
    let config =
        parse("seed: 1\nlr: 1e-3\nname: '1e-3'\nword: nan\nseed: 2\nb: {<<: {c: 1}, c: 2}")
            .unwrap();
    let [number, duplicate] = config.warnings() else {
        panic!("{:?}", config.warnings());
    };
    assert_eq!(
        (number.kind(), number.line()),
        (ConfigWarningKind::NumberAsText, 2)
    );
    assert_eq!(
        (duplicate.kind(), duplicate.line()),
        (ConfigWarningKind::DuplicateKey, 5)
    );
    assert!(
        duplicate
            .to_string()
            .starts_with("line 5: duplicate key seed")
    );
    assert_eq!(config.get::<u8>("seed").unwrap(), 2);
    let merged_twice = parse("<<: {a: 1}\n<<: {b: 2}").unwrap();
    assert!(
        merged_twice.warnings()[0]
            .to_string()
            .contains("duplicate key <<")
    );
}

#[test]
fn fills_the_callers_types() {
    #[derive(Debug, PartialEq, Deserialize)]
    #[serde(rename_all = "lowercase")]
    enum Decay {
        Cosine,
        Step { every: u32 },
    }
    #[derive(Debug, PartialEq, Deserialize)]
    struct Run {
        rates: (f64, f32, f64, f64),
        decays: Vec<Decay>,
        resume: Option<String>,
        entropy: u128,
        milestones: BTreeMap<u32, bool>,
    }
    let text = "rates: [1e-3, 5E-1, 2, ' 1_0 ']\ndecays: [cosine, step: {every: 010}]\nresume:\non: ignored\n\
                entropy: 0xffffffffffffffffffffffffffffffff\nmilestones: {10: yes}";
    let expected = Run {
        rates: (0.001, 0.5, 2.0, 10.0),
        decays: vec![Decay::Cosine, Decay::Step { every: 8 }],
        resume: None,
        entropy: u128::MAX,
        milestones: [(10, true)].into(),
    };
    assert_eq!(parse(text).unwrap().deserialize::<Run>().unwrap(), expected);
}

#[test]
fn paths_lead_through_mappings_and_lists() {
    let config = parse("a: {b: [x, {c.d: 1}], on: ~}").unwrap();
    assert_eq!(config.get::<u8>("a.b.1.c.d").unwrap(), 1);
    assert_eq!(
        config.get::<Value>("a").unwrap(),
        json!({"b": ["x", {"c.d": 1}], "true": null})
    );
    assert!(config.contains("a.true") && !config.contains("a.b.2"));
    assert_fails(config.get::<u8>("a.z"), NotFound, "a.z");
}

#[test]
fn a_misfit_names_file_line_and_key() {
    let config = Config::open(fixture("config.yaml")).unwrap();
    let error = config.get::<BTreeMap<String, String>>("run").unwrap_err();
    assert_eq!(
        (error.path(), error.position()),
        (Some(&*fixture("config.yaml")), Some(Position::Line(5)))
    );
    assert!(
        error
            .to_string()
            .contains("line 5: run.decay: invalid type"),
        "{error}"
    );
    assert_fails(config.get::<f64>("run.name"), Malformed, "expected f64");
    assert_fails(config.get::<[u8; 1]>("run.devices"), Malformed, "length 2");
    assert_fails(
        parse("a: 1__0e1").unwrap().get::<f64>("a"),
        Malformed,
        "expected f64",
    );
}

#[test]
fn faults_are_refused_with_their_line() {
    let faults = [
        (
            "- 1",
            Malformed,
            "line 1: a configuration must be a mapping, not a list",
        ),
        ("# nothing", Malformed, "empty"),
        ("a: 1\n---\nb: 2", Malformed, "line 2: a second document"),
        ("a: 1\nb: *c", Malformed, "line 2: an alias is undefined"),
        (
            "a: &a\n  b: *a",
            Malformed,
            "line 2: an alias refers to a node that contains it",
        ),
        ("a: 1\n[b]: 2", Malformed, "line 2: a list cannot be a key"),
        (
            "a: &a {}\n*a : 2",
            Malformed,
            "line 2: a mapping cannot be a key",
        ),
        ("<<: [1]", Malformed, "not a number"),
        ("a: !!int 1.5", Malformed, "not a valid int"),
        ("a: !!bool maybe", Malformed, "not a valid bool"),
        ("a: 0x_", Malformed, "not a valid int"),
        ("a: 1\nb: [1", Malformed, "flow sequence from line 2"),
        ("a: \"b\\", Malformed, "quoted scalar from line 1"),
        (
            "a: [!!str, b]",
            Malformed,
            "line 1: invalid YAML at column 5",
        ),
        (
            "a: [!<b>, c]",
            Malformed,
            "line 1: invalid YAML at column 5",
        ),
        ("a: [!b:[c]]", Malformed, "line 1: invalid YAML at column 5"),
        (
            "a: 1\n\0b: 2",
            Malformed,
            "line 2: the control character U+0000",
        ),
        (
            "a: !!python/name:os.getcwd ''",
            Unsupported,
            "!!python/name:os.getcwd",
        ),
        ("a: !include other.yaml", Unsupported, "!include"),
        ("a: !!str [1]", Unsupported, "on a list"),
    ];
    for (text, kind, words) in faults {
        assert_fails(parse(text), kind, words);
    }
    assert_fails(
        Config::from_reader(&b"a: 1\nb: caf\xe9"[..]),
        Malformed,
        "line 2: the text is not UTF-8",
    );
}
