//! JSON as Python writes it, saved atomically.

use std::collections::BTreeMap;
use std::{fs, thread};

use field_data::{ErrorKind, save_json, write_json};
use serde::Serialize;

use crate::support::*;

#[test]
fn any_serde_value_gets_pythons_spelling() {
    #[derive(Serialize)]
    enum Loss {
        Diverged { at: (f64, Option<f32>) },
    }
    #[derive(Serialize)]
    struct Record {
        weights: [f32; 1],
        loss: Loss,
        keys: BTreeMap<Option<bool>, Vec<u8>>,
    }
    let record = Record {
        weights: [0.1],
        loss: Loss::Diverged {
            at: (1.5e16, Some(f32::NEG_INFINITY)),
        },
        keys: [(None, vec![]), (Some(true), vec![])].into(),
    };
    let expected = r#"{
  "weights": [
    0.10000000149011612
  ],
  "loss": {
    "Diverged": {
      "at": [
        1.5e+16,
        "-inf"
      ]
    }
  },
  "keys": {
    "null": [],
    "true": []
  }
}
"#;
    let mut text = Vec::new();
    write_json(&mut text, &record).unwrap();
    assert_eq!(String::from_utf8(text).unwrap(), expected);
}

#[test]
fn concurrent_writers_all_succeed_and_readers_see_whole_documents() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("runs/1/metrics.json");
    let write_and_read = |writer: usize| {
        for _ in 0..3 {
            save_json(&path, &vec![writer; 20_000]).unwrap();
            let seen: Vec<usize> = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
            assert_eq!(seen, vec![seen[0]; 20_000]);
        }
    };
    thread::scope(|scope| {
        for writer in 0..4 {
            scope.spawn(move || write_and_read(writer));
        }
    });
    assert_eq!(
        fs::read_dir(folder.path().join("runs/1")).unwrap().count(),
        1
    );
}

#[test]
fn a_failed_save_changes_nothing() {
    let root = root_with([("a.json", "earlier"), ("a.json.tmp", "the user's")]);
    let folder = root.path().join("s");
    let list_keys = BTreeMap::from([([1, 2], 3)]);
    assert_fails(
        save_json(folder.join("a.json"), &list_keys),
        ErrorKind::InvalidArgument,
        "a.json: key",
    );
    assert_eq!(
        fs::read_to_string(folder.join("a.json")).unwrap(),
        "earlier"
    );
    assert_eq!(
        fs::read_to_string(folder.join("a.json.tmp")).unwrap(),
        "the user's"
    );
    assert_eq!(fs::read_dir(folder).unwrap().count(), 2);
}
