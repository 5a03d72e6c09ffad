//! Files that release 0.1 wrote, which every later release must open. Never regenerate them.

use core_tensor::TensorFile;
use dualrate_data::{EpochOptions, ResumePoint, Scene, Statistics, read_scene_names};

use crate::support::{dataset, fixture, fixture_json, loader, options};

#[test]
fn cache_file() {
    let [stored, source] = ["v1/scene.npz", "scene.jsonl"].map(|f| Scene::open(fixture(f)));
    assert_eq!(stored.unwrap(), source.unwrap());
}

#[test]
fn a_cache_file_is_written_with_the_same_bytes() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let scene = Scene::open(fixture("scene.jsonl")).unwrap();
    scene.save(&file).unwrap();
    assert!(std::fs::read(&file).unwrap() == std::fs::read(fixture("v1/scene.npz")).unwrap());
}

#[test]
fn statistics() {
    let stored = Statistics::open(fixture("v1/stats.json")).unwrap();
    let expected = &fixture_json("expected.json")["fit"];
    assert_eq!(stored.count(), expected["count"].as_u64());
    assert!((stored.delta_std()[3] - expected["delta_std"][3].as_f64().unwrap()).abs() < 1e-9);
}

#[test]
fn check_report() {
    let names = read_scene_names(fixture("v1/check.json")).unwrap();
    assert_eq!(names, ["a10.npz"]);
}

#[test]
fn resume_point_and_the_batch_that_follows_it() {
    let point = ResumePoint::open(fixture("v1/resume.json")).unwrap();
    assert_eq!((point.epoch(), point.next_batch()), (0, 2));
    let loader = loader(dataset(), &options().seed(7));
    let resumed = loader.resume(&point, &EpochOptions::new().batch_size(2));
    let batch = resumed.unwrap().next().unwrap().unwrap();

    let stored = TensorFile::open(fixture("v1/batch.safetensors")).unwrap();
    for (name, tensor) in batch.tensors() {
        assert!(stored.read(name).unwrap().is_identical(tensor), "{name}");
    }
}
