//! Choosing scenes by name, type, difficulty and size.

use std::fs;

use dualrate_data::{Dataset, ErrorKind, Result, Selection};

use crate::support::{assert_fails, dataset, empty_scene, in_memory, sound_scene};

fn names(dataset: Result<Dataset>) -> String {
    dataset.unwrap().names().collect::<Vec<_>>().join(" ")
}

#[test]
fn headers_choose_the_scenes_on_disk_and_in_memory() {
    let scenes = [
        empty_scene("Scene: Type: pong\nType: drop\nDifficulty: 1\n", &[0]),
        empty_scene("Scene: b\nType: pong\nDifficulty: 3\n", &[0, 1]),
        empty_scene("Scene: c\nType: pong_2\n", &[0, 1, 2]),
        empty_scene("Scene: d\n", &[0]),
    ];
    let folder = tempfile::tempdir().unwrap();
    for (index, scene) in scenes.iter().enumerate() {
        scene
            .save(folder.path().join(format!("s{index}.npz")))
            .unwrap();
    }
    for all in [Dataset::open(&folder).unwrap(), in_memory(scenes)] {
        let select = |selection: Selection| all.clone().select(&selection);
        let chosen = |selection| names(select(selection)).replace(".npz", "");
        assert_eq!(chosen(Selection::new().scenario_types(["pong"])), "s1");
        assert_eq!(
            chosen(Selection::new().without_scenario_types(["pong", "drop"])),
            "s2 s3"
        );
        assert_eq!(chosen(Selection::new().difficulty(0..=2)), "s0");
        assert_eq!(chosen(Selection::new().objects(2..=3)), "s1 s2");
        let neither = select(Selection::new().objects(2..=3).difficulty(1..=1));
        assert_fails(neither, ErrorKind::NotFound, "every scene");
        let misspelt = select(Selection::new().without_scenario_types(["Pong"]));
        assert_fails(misspelt, ErrorKind::NotFound, "are drop, pong, pong_2");
    }
}

#[test]
fn lists_may_hold_paths_of_files_but_a_name_in_memory_is_no_path() {
    let listed = ["./cache/c.npz", "/data/cache/Z.npz", "unknown"];
    assert_eq!(names(dataset().only(listed)), "Z.npz c.npz");
    assert_eq!(names(dataset().without(listed)), "a10.npz a9.npz b.npz");
    let named = Dataset::from_scenes(["x", "a/x"].map(|name| (name, sound_scene())));
    assert_eq!(names(named.unwrap().without(["a/x"])), "x");
}

#[test]
fn the_folder_above_the_splits_points_to_them() {
    let root = tempfile::tempdir().unwrap();
    for name in ["val", "train", ".git"] {
        fs::create_dir(root.path().join(name)).unwrap();
    }
    assert_fails(
        Dataset::open(&root),
        ErrorKind::NotFound,
        "one of them: train, val",
    );
}
