//! Cut and corrupted files give an error or the right data, and never a panic.

use std::fs;

use core_tensor::random::Generator;
use dualrate_data::{Result, ResumePoint, Scene, Statistics, Tokenizer};

use crate::support::fixture;

/// Reads `count` cut copies and `count` copies with a bit flipped. Returns what could be read.
fn survivors<T>(name: &str, count: usize, read: impl Fn(&[u8]) -> Result<T>) -> [Vec<T>; 2] {
    let bytes = fs::read(fixture(name)).unwrap();
    let mut random = Generator::new(9);
    let mut below = |end: usize| random.integers(0..end as i64).unwrap() as usize;
    let (mut cut, mut flipped) = (Vec::new(), Vec::new());
    for _ in 0..count {
        // The last bytes of a text may be only a newline.
        cut.extend(read(&bytes[..below(bytes.len() - 1)]));
        let mut changed = bytes.clone();
        changed[below(bytes.len())] ^= 1 << below(8);
        flipped.extend(read(&changed));
    }
    assert!(flipped.len() < count, "no flip in {name} was noticed");
    [cut, flipped]
}

#[test]
fn a_file_with_checksums_is_refused_or_unchanged() {
    for name in [
        "variants/plain.npz",
        "variants/other_types.npz",
        "scene.jsonl.gz",
    ] {
        let original = Scene::open(fixture(name)).unwrap();
        let [cut, flipped] = survivors(name, 300, |bytes| Scene::from_reader(bytes));
        assert!(cut.is_empty(), "{name}");
        assert!(flipped.iter().all(|scene| *scene == original), "{name}");
    }
}

#[test]
fn a_cut_scene_file_is_refused_or_keeps_whole_frames() {
    let original = Scene::open(fixture("scene.jsonl")).unwrap();
    let [cut, _] = survivors("scene.jsonl", 1000, |bytes| Scene::from_reader(bytes));
    assert!(!cut.is_empty());
    for scene in cut {
        let mut frames = 0..scene.frame_count();
        assert!(frames.all(|frame| scene.states(frame).ok() == original.states(frame).ok()));
    }
}

#[test]
fn cut_documents_are_refused() {
    let [cut, _] = survivors("stats.json", 300, |bytes| Statistics::from_reader(bytes));
    assert!(cut.is_empty());
    let [cut, _] = survivors("v1/resume.json", 300, |bytes| {
        ResumePoint::from_reader(bytes)
    });
    assert!(cut.is_empty());
}

#[test]
fn a_cut_tokenizer_is_refused() {
    let [cut, _] = survivors("tokenizers/qwen.json", 40, |b| Tokenizer::from_reader(b));
    assert!(cut.is_empty());
}
