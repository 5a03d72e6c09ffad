//! Damaged files are refused by name, and never give other values.

use std::fs;
use std::io::Cursor;
use std::path::{Path, PathBuf};

use graph_invariants::{ConvertOptions, Dataset, ErrorKind, Graph, Result, convert, validate};
use serde_json::{Value as Json, json};
use tempfile::TempDir;

use crate::poses::{noise, poses};
use crate::support::{
    all, assert_refused, assert_same, compact, contents, fixture, open, read_all,
};

const SHARD: &str = "shard-00001.safetensors";

fn dataset() -> (TempDir, PathBuf) {
    let folder = compact(&poses(1, 3, 5), &ConvertOptions::new().shard_graphs(1));
    let shard = folder.path().join(SHARD);
    (folder, shard)
}

fn read(path: &Path) -> Result<Vec<Graph>> {
    read_all(&Dataset::open(path)?)
}

fn read_with_manifest(edit: impl FnOnce(&mut Json)) -> Result<Vec<Graph>> {
    let (folder, _) = dataset();
    let path = folder.path().join("manifest.json");
    let mut manifest = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
    edit(&mut manifest);
    fs::write(path, manifest.to_string()).unwrap();
    read(folder.path())
}

#[test]
fn a_missing_shard_is_named_on_opening() {
    let (folder, shard) = dataset();
    fs::remove_file(shard).unwrap();
    assert_refused(
        Dataset::open(folder.path()),
        ErrorKind::Io,
        &[SHARD, "missing"],
    );
}

#[test]
fn a_cut_or_extended_shard_is_named_on_opening() {
    let (folder, shard) = dataset();
    let bytes = fs::read(&shard).unwrap();
    for damaged in [
        &[][..],
        &bytes[..bytes.len() - 1],
        &[&bytes[..], &[0]].concat(),
    ] {
        fs::write(&shard, damaged).unwrap();
        assert_refused(
            Dataset::open(folder.path()),
            ErrorKind::Malformed,
            &[SHARD, "cut"],
        );
    }
}

#[test]
fn a_flipped_bit_in_any_byte_of_a_shard_is_named() {
    let (folder, shard) = dataset();
    let mut bytes = fs::read(&shard).unwrap();
    for place in 0..bytes.len() {
        bytes[place] ^= 1 << (place % 8);
        fs::write(&shard, &bytes).unwrap();
        let graph = Dataset::open(folder.path()).unwrap().get(1);
        assert_refused(graph, ErrorKind::Malformed, &[SHARD, "altered"]);
        bytes[place] ^= 1 << (place % 8);
    }
}

#[test]
fn an_altered_base_is_named_when_another_shard_needs_it() {
    let folder = compact(&poses(1, 3, 80), &ConvertOptions::new().shard_graphs(1));
    let base = folder.path().join("shard-00000.safetensors");
    let mut bytes = fs::read(&base).unwrap();
    bytes[400] ^= 1;
    fs::write(&base, bytes).unwrap();
    let error = Dataset::open(folder.path()).unwrap().get(2).unwrap_err();
    assert_eq!(error.path(), Some(base.as_path()));
}

#[test]
fn shards_in_the_wrong_order_are_refused() {
    let graphs =
        read_with_manifest(|manifest| manifest["shards"].as_array_mut().unwrap().swap(1, 2));
    assert_refused(graphs, ErrorKind::Malformed, &["wrong order"]);
}

#[test]
fn a_manifest_that_drops_a_shard_is_refused() {
    let graphs =
        read_with_manifest(|manifest| _ = manifest["shards"].as_array_mut().unwrap().pop());
    assert_refused(graphs, ErrorKind::Malformed, &["manifest.json", "3 graphs"]);
}

#[test]
fn a_shard_outside_the_folder_is_refused() {
    let graphs = read_with_manifest(|manifest| manifest["shards"][0]["file"] = json!("../shard"));
    assert_refused(graphs, ErrorKind::Malformed, &["beside the manifest"]);
}

#[test]
fn another_programs_manifest_is_refused_with_advice() {
    for foreign in [
        json!({"format": "theirs", "version": "2b"}),
        json!({}),
        json!([1]),
    ] {
        let graphs = read_with_manifest(|manifest| *manifest = foreign);
        assert_refused(graphs, ErrorKind::Unsupported, &["manifest.json", ".pt"]);
    }
}

#[test]
fn a_later_version_is_refused() {
    let graphs = read_with_manifest(|manifest| manifest["version"] = json!(3));
    assert_refused(graphs, ErrorKind::Unsupported, &["version 3"]);
}

#[test]
fn an_edited_cutoff_and_extra_keys_change_no_value() {
    let graphs = read_with_manifest(|manifest| {
        (manifest["cutoff"], manifest["note"]) = (json!(8), json!("mine"))
    });
    assert_same(&graphs.unwrap(), &poses(1, 3, 5));
}

#[test]
fn a_manifest_saved_by_a_windows_editor_opens() {
    let (folder, _) = dataset();
    let path = folder.path().join("manifest.json");
    let text = format!("\u{feff}{}", fs::read_to_string(&path).unwrap()).replace('\n', "\r\n");
    fs::write(
        &path,
        text.encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>(),
    )
    .unwrap();
    assert_same(&read(&path).unwrap(), &poses(1, 3, 5));
}

#[test]
fn a_cut_manifest_is_refused() {
    let (folder, _) = dataset();
    let path = folder.path().join("manifest.json");
    let text = fs::read(&path).unwrap();
    for len in (0..text.len() - 1).step_by(7) {
        fs::write(&path, &text[..len]).unwrap();
        assert_eq!(
            Dataset::open(folder.path()).unwrap_err().path(),
            Some(path.as_path())
        );
    }
}

#[test]
fn a_flipped_bit_in_a_source_stops_conversion_and_validation() {
    let values = open("list.pt")
        .get(2)
        .unwrap()
        .tensor("y_true")
        .unwrap()
        .bytes()
        .into_owned();
    for name in ["list.pt", "collated.pt", "views_in_dicts.pt"] {
        let mut bytes = fs::read(fixture(name)).unwrap();
        let place = bytes
            .windows(values.len())
            .position(|window| window == values)
            .unwrap();
        bytes[place] ^= 1;
        let source = Dataset::from_reader(Cursor::new(bytes)).unwrap();

        let folder = tempfile::tempdir().unwrap();
        let converted = convert(&source, folder.path(), &ConvertOptions::new());
        assert_refused(converted, ErrorKind::Malformed, &["y_true", "CRC"]);
        assert!(contents(folder.path()).is_empty());
        assert_refused(
            validate(&open("list.pt"), &all().legacy(source)),
            ErrorKind::Malformed,
            &["CRC"],
        );
    }
}

/// The older form has no checksums, so each flip reaches the code that interprets the pickle.
#[test]
fn a_cut_or_flipped_pt_file_never_panics() {
    let bytes = fs::read(fixture("collated_pyg1.pt")).unwrap();
    let check = |bytes: Vec<u8>| validate(&Dataset::from_reader(Cursor::new(bytes))?, &all());
    let mut refusals = 0;
    for (round, share) in noise(7).take(400).enumerate() {
        assert!(check(bytes[..(share * bytes.len() as f32) as usize].to_vec()).is_err());
        let mut flipped = bytes.clone();
        flipped[(share * 3000.0) as usize] ^= 1 << (round % 8);
        refusals += usize::from(check(flipped).is_err());
    }
    assert!(refusals > 100, "{refusals}");
}

#[test]
fn the_version_may_be_absent_but_not_misspelled() {
    let folder = compact(&poses(1, 3, 5), &ConvertOptions::new().format(1));
    let path = folder.path().join("manifest.json");
    fs::write(
        &path,
        fs::read_to_string(&path)
            .unwrap()
            .replace("\"version\": 1,", ""),
    )
    .unwrap();
    assert_eq!(read(&path).unwrap().len(), 3);
    let text = read_with_manifest(|manifest| manifest["version"] = json!("1"));
    assert_refused(text, ErrorKind::Malformed, &["not a valid manifest"]);
}
