//! Reading the simulator's JSON Lines.

use dualrate_data::{ErrorKind, Position, Result, Scene};
use serde_json::Value;

use crate::support::{assert_fails, fixture, fixture_text};

fn original() -> Scene {
    Scene::open(fixture("scene.jsonl")).unwrap()
}

/// The fixture with the last occurrence of some text replaced.
fn edited(from: &str, to: &str) -> Result<Scene> {
    let text = fixture_text("scene.jsonl");
    let (before, after) = text.rsplit_once(from).unwrap();
    Scene::from_reader([before, to, after].concat().as_bytes())
}

#[track_caller]
fn assert_refused(from: &str, to: &str, kind: ErrorKind, line: u64, words: &str) {
    let error = assert_fails(edited(from, to), kind, words);
    assert_eq!(error.position(), Some(Position::Line(line)));
}

#[test]
fn the_header_prints_as_in_python() {
    let lines = [
        "Scene: Café \"NaN\" 🎱",
        "Gravity: (1e-05, -981)",
        "Timestep: 0.01562",
        "Type: drop",
        "Static: seg (-0,522)-(2,7); peg (400,2) r=6",
        "Constraints: Pin static->3; Rope 3->None\n",
    ];
    assert_eq!(original().header_text(), lines.join("\n"));
}

#[test]
fn gravity_keeps_the_kind_of_its_literal() {
    for (literal, printed) in [
        ("-981.0", "-981.0"),
        ("-0", "0"),
        ("-0.0", "-0.0"),
        ("1E2", "100.0"),
        ("-15000000000000000.0", "-1.5e+16"),
        ("123456789012345678901234", "123456789012345678901234"),
        ("NaN", "nan"),
    ] {
        let scene = edited("-981", literal).unwrap();
        let line = format!("Gravity: (1e-05, {printed})\n");
        assert!(scene.header_text().contains(&line), "{literal}");
    }
}

#[test]
fn optional_lines_are_left_out_unless_set() {
    for (value, shown) in [("3", true), ("null", false), (r#""""#, false)] {
        let scene = edited(r#""difficulty": 0"#, &format!(r#""difficulty": {value}"#));
        let header = scene.unwrap().header_text().to_owned();
        assert_eq!(header.contains("Difficulty"), shown, "{value}");
        assert_eq!(header.contains("drop\nDifficulty: 3\nStatic"), shown);
    }
}

#[test]
fn numbers_are_those_of_the_file() {
    let scene = original();
    assert_eq!((scene.ids(), scene.frame_count()), (&[3, 10][..], 2));
    assert_eq!((scene.gravity(), scene.dt()), ([1e-5, -981.0], 0.015625));
    let features = [
        [1.0, 7.5, 0.0, 0.0, 2.0, 0.25, 0.5],
        [0.0, 0.0, 40.0, 20.5, 2.0, 0.25, 0.5],
    ];
    assert_eq!(scene.static_features(), features.as_flattened());
    let states = [
        [4096.0002, 1.25, 30.0, 0.0, 0.03125, -2e-6],
        [5.0, 6.0, 0.0, 1.0, 0.0, 0.0],
    ];
    assert_eq!(scene.states(1).unwrap(), states);
}

#[test]
fn ordinary_variations_give_the_same_scene() {
    let text = fixture_text("scene.jsonl");
    let resaved = |line| serde_json::from_str::<Value>(line).unwrap().to_string() + "\n";
    let variants = [
        format!("\u{feff}{text}"),
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        format!("\n{}", text.replace('\n', " \n\t\n")),
        text.trim_end().to_owned(),
        text.lines().map(resaved).collect(),
        text.replace(r#""angle": 0.0, "angular_velocity": 0.0"#, r#""x": [NaN]"#),
        text.replace(r#""id": 3"#, r#""id": 3.0"#),
    ];
    for variant in &variants {
        assert_eq!(Scene::from_reader(variant.as_bytes()).unwrap(), original());
    }
    let units = variants[0].encode_utf16();
    let utf16: Vec<_> = units.flat_map(u16::to_le_bytes).collect();
    assert_eq!(Scene::from_reader(&utf16[..]).unwrap(), original());
    assert_eq!(Scene::open(fixture("scene.jsonl.gz")).unwrap(), original());
}

#[test]
fn bare_nan_and_infinity_are_read() {
    let scene = edited(r#"4096.0002, "y": 1.25"#, r#"NaN, "y": -Infinity"#).unwrap();
    assert!(scene.frame_text(1).unwrap().contains("pos=(nan, -inf)"));
}

#[test]
fn bad_json_is_located() {
    let kind = ErrorKind::Malformed;
    assert_refused("]}\n", "", kind, 3, "cut short");
    assert_refused("1.25", "01.25", kind, 3, "invalid number");
    assert_refused("1.25", r#""NaN""#, kind, 3, "expected a number");
    assert_refused("1.25", "null", kind, 3, "expected a number");
    assert_refused("]}\n", "]}\r\n\r\n]", kind, 5, "column 1");
}

#[test]
fn a_missing_key_is_named() {
    let kind = ErrorKind::Malformed;
    assert_refused("velocity\": {", "speed\": {", kind, 3, "`velocity`");
    assert_refused("timestep", "dt", kind, 1, "`timestep`");
    assert_refused("body_b", "other", kind, 1, "`body_b`");
    assert_refused("p2", "end", kind, 1, "`p2`");
    assert_refused("scene_header", "manifest", kind, 1, "scene_header");
    assert_refused("-981", r#""down""#, kind, 1, "`gravity`");
}

#[test]
fn frames_must_be_numbered_from_one() {
    let (kind, words) = (ErrorKind::FailedCheck, "frame 3 where frame 2");
    assert_refused(r#""frame": 2"#, r#""frame": 3"#, kind, 3, words);
    assert_refused(r#""frame": 1"#, r#""frame": 0"#, kind, 2, "frame 0");
}

#[test]
fn frames_must_have_the_headers_ids() {
    let kind = ErrorKind::FailedCheck;
    assert_refused(r#""id": 10"#, r#""id": 11"#, kind, 3, "id 11");
    let emptied = r#""objects": [], "unused""#;
    assert_refused(r#""objects""#, emptied, kind, 3, "0 object ids");
}

#[test]
fn an_empty_file_is_no_scene() {
    assert_fails(Scene::from_reader(&b""[..]), ErrorKind::Malformed, "empty");
}
