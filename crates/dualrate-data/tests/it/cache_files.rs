//! Reading cache files that NumPy wrote, and folders of them.

use std::fs;

use dualrate_data::{Dataset, ErrorKind, ProblemKind, Scene};

use crate::support::{assert_fails, dataset, fixture, fixture_json};

fn variant(name: &str) -> dualrate_data::Result<Scene> {
    Scene::open(fixture(&format!("variants/{name}.npz")))
}

fn names(dataset: &Dataset) -> Vec<String> {
    dataset.names().map(String::from).collect()
}

#[test]
fn other_types_orders_and_compression_give_the_same_scene() {
    let plain = variant("plain").unwrap();
    assert_eq!(plain.header_text(), "Scene: 1 bodies at the café.\n");
    assert_eq!(variant("other_types").unwrap(), plain);
}

#[test]
fn float16_states_and_the_largest_id_are_exact() {
    let scene = variant("half").unwrap();
    assert_eq!(scene.states(1).unwrap(), [[0.0999755859375; 6]]);
    let text = scene.frame_text(0).unwrap();
    assert!(text.contains("obj_18446744073709551615:"));
}

#[test]
fn each_fault_of_shape_or_type_names_its_array() {
    let own_faults = ["dt", "gravity", "header_text", "ids", "states", "static"];
    let other_faults = [("missing", "dt"), ("object", "header_text")];
    for (file, array) in own_faults
        .map(|name| (name, name))
        .iter()
        .chain(&other_faults)
    {
        let scene = Scene::open(fixture(&format!("schema/{file}.npz")));
        let error = assert_fails(scene, ErrorKind::FailedCheck, &format!("`{array}`"));
        assert_eq!(error.problem(), Some(ProblemKind::Schema));
    }
}

#[test]
fn an_unknown_compression_is_no_fault_of_the_schema() {
    const BZIP2: u8 = 12;
    let mut bytes = fs::read(fixture("variants/plain.npz")).unwrap();
    let entry = bytes.windows(4).position(|start| start == b"PK\x01\x02");
    bytes[entry.unwrap() + 10] = BZIP2;
    let error = Scene::from_reader(&bytes[..]).unwrap_err();
    assert_eq!(
        (error.kind(), error.problem()),
        (ErrorKind::Unsupported, None)
    );
}

#[test]
fn a_later_version_is_refused() {
    assert_fails(variant("version_2"), ErrorKind::Unsupported, "version 2");
}

#[test]
fn a_folder_is_listed_in_byte_order_without_its_litter() {
    let folder = tempfile::tempdir().unwrap();
    assert_fails(Dataset::open(&folder), ErrorKind::NotFound, "no .npz files");

    fs::create_dir(folder.path().join("sub.npz")).unwrap();
    for name in [
        "a9.npz",
        "a10.NPZ",
        "Z.npz",
        "._a9.npz",
        "notes.txt",
        "sub.npz/c.npz",
    ] {
        fs::write(folder.path().join(name), "").unwrap();
    }
    let dataset = Dataset::open(&folder).unwrap();
    assert_eq!(names(&dataset), ["Z.npz", "a10.NPZ", "a9.npz"]);
}

#[test]
fn a_subset_is_numpys() {
    let chosen = fixture_json("expected.json")["subset_of_3_by_seed_7"].take();
    let chosen: [usize; 3] = serde_json::from_value(chosen).unwrap();
    let all = names(&dataset());
    let subset = dataset().subset(3, 7).unwrap();
    assert_eq!(names(&subset), chosen.map(|index| all[index].clone()));

    assert_eq!(names(&dataset().subset(99, 7).unwrap()), all);
    let kind = ErrorKind::InvalidArgument;
    assert_fails(dataset().subset(0, 7), kind, "max_scenes");
}

#[test]
fn scenes_can_be_left_out_but_not_all() {
    let rest = dataset().without(["a9.npz", "Z.npz", "unknown"]).unwrap();
    assert_eq!(names(&rest), ["a10.npz", "b.npz", "c.npz"]);
    let none = dataset().without(names(&dataset()));
    assert_fails(none, ErrorKind::NotFound, "every scene");
}

#[test]
fn iterating_goes_on_past_a_damaged_file() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.npz"), "").unwrap();
    fs::copy(fixture("cache/c.npz"), folder.path().join("b.npz")).unwrap();
    let dataset = Dataset::open(&folder).unwrap();
    assert_eq!(dataset.len(), 2);
    assert!(dataset.iter().map(|scene| scene.is_ok()).eq([false, true]));
}
