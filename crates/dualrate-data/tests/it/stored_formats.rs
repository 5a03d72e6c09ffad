//! Stored files, which every later release must open. Never regenerate them.

use core_tensor::TensorFile;
use dualrate_data::{
    BatchStream, EpochOptions, LoaderOptions, ResumePoint, Scene, Statistics, read_scene_names,
};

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

/// The stream holds the last two of an epoch's five batches. Its reader is in another process, so
/// it is read here as the format describes it, and must be written with the same bytes.
#[track_caller]
fn assert_stored_stream(name: &str, options: &LoaderOptions) {
    let stored = std::fs::read(fixture(name)).unwrap();
    let epoch = loader(dataset(), options).epoch(&EpochOptions::new().start_batch(3));

    let (mut unread, mut stream) = (&stored[..], BatchStream::new(Vec::new()));
    for batch in epoch.unwrap() {
        let batch = batch.unwrap();
        let (length, rest) = unread.split_first_chunk().unwrap();
        let (file, rest) = rest.split_at(u64::from_le_bytes(*length) as usize);
        let file = TensorFile::from_bytes(file.to_vec()).unwrap();
        for (name, tensor) in batch.tensors() {
            assert!(file.read(name).unwrap().is_identical(tensor), "{name}");
        }
        stream.write(&batch).unwrap();
        unread = rest;
    }
    assert_eq!(unread, [0; 8]);
    assert!(stream.finish().unwrap() == stored);
}

#[test]
fn stream_of_batches() {
    assert_stored_stream("stream_v1.bin", &options().seed(7));
}

#[test]
fn stream_of_batches_with_every_optional_tensor_and_key() {
    let options = options().seed(7).position_ids(true).tick_targets(true);
    assert_stored_stream("stream_v1_annotated.bin", &options.annotate(true));
}
