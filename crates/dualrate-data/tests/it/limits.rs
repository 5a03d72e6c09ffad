//! Input past each limit is refused.

use std::fs::{self, File};
use std::io::{self, Read};

use dualrate_data::{
    ErrorKind, Result, ResumePoint, Scene, Statistics, Tensor, Tokenizer, read_scene_names,
};

use crate::support::{assert_fails, dataset, empty_scene, fixture, fixture_text, loader, options};

#[track_caller]
fn assert_over<T: std::fmt::Debug>(result: Result<T>, words: &str) {
    assert_fails(result, ErrorKind::LimitExceeded, words);
}

#[test]
fn an_endless_line() {
    let endless = io::repeat(b'[');
    assert_over(Scene::from_reader(endless), "line 1: the line is longer");
}

#[test]
fn deep_nesting_in_an_unused_key_does_no_harm() {
    let nested = format!(
        r#"{{"x": {}{}, "frame""#,
        "[".repeat(99_999),
        "]".repeat(99_999)
    );
    let text = fixture_text("scene.jsonl").replace(r#"{"frame""#, &nested);
    assert_eq!(
        Scene::from_reader(text.as_bytes()).unwrap().frame_count(),
        2
    );
}

#[test]
fn too_many_frames() {
    assert_over(Scene::open(fixture("variants/endless.npz")), "frames");
}

#[test]
fn too_many_objects() {
    let ids = vec![0; 65_537];
    let features = Tensor::from_vec([ids.len(), 0], Vec::<f32>::new()).unwrap();
    assert_over(Scene::new("", &ids, &features, [0.0; 2], 1.0), "objects");
}

#[test]
fn too_many_states() {
    let shape = [699_051, 2, 6];
    let states = Tensor::from_vec(shape, vec![0_f32; shape.iter().product()]).unwrap();
    assert_over(empty_scene("", &[0, 1]).with_states(&states), "numbers");
}

#[test]
fn too_long_a_header() {
    let text = fixture_text("scene.jsonl").replace("drop", &"x".repeat(1 << 20));
    assert_over(Scene::from_reader(text.as_bytes()), "header text");
}

#[test]
fn an_endless_archive() {
    assert_over(Scene::from_reader(b"PK".chain(io::repeat(0))), "cache file");
}

#[test]
fn endless_documents() {
    assert_over(Statistics::from_reader(io::repeat(b' ')), "document");
    assert_over(ResumePoint::from_reader(io::repeat(b' ')), "document");
    assert_over(Tokenizer::from_reader(io::repeat(b' ')), "tokenizer");
}

#[test]
fn too_long_a_list_of_scenes() {
    let file = tempfile::NamedTempFile::new().unwrap();
    File::set_len(file.as_file(), 200 << 20).unwrap();
    assert_over(read_scene_names(&file), "bytes in a list");
    fs::write(&file, "a\n".repeat((1 << 22) + 1)).unwrap();
    assert_over(read_scene_names(&file), "names in a list");
}

#[test]
fn too_large_a_batch() {
    let loader = loader(dataset(), &options().pad_to_multiple_of(usize::MAX));
    assert_over(loader.batch(0, &[0, 1]), "tensor of a batch");
}
