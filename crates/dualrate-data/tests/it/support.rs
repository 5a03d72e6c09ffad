//! Fixtures, and scenes made to order.

use std::fmt::Debug;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use dualrate_data::{
    Batch, Dataset, Error, ErrorKind, Loader, LoaderOptions, Result, Scene, Statistics, Tensor,
    Tokenizer,
};
use serde_json::Value;

pub(crate) fn fixture(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    folder.join(name)
}

pub(crate) fn fixture_text(name: &str) -> String {
    fs::read_to_string(fixture(name)).unwrap()
}

pub(crate) fn fixture_json(name: &str) -> Value {
    serde_json::from_str(&fixture_text(name)).unwrap()
}

pub(crate) fn tokenizer() -> Tokenizer {
    static QWEN: LazyLock<Tokenizer> =
        LazyLock::new(|| Tokenizer::open(fixture("tokenizers/qwen.json")).unwrap());
    QWEN.clone()
}

pub(crate) fn statistics() -> Statistics {
    Statistics::open(fixture("stats.json")).unwrap()
}

/// The five scenes that `expected.json` describes.
pub(crate) fn dataset() -> Dataset {
    Dataset::open(fixture("cache")).unwrap()
}

/// The settings of `expected.json`.
pub(crate) fn options() -> LoaderOptions {
    let options = LoaderOptions::new().min_ctx_frames(3);
    options.tick_k(4).max_ctx_tokens(700)
}

pub(crate) fn loader(dataset: Dataset, options: &LoaderOptions) -> Loader {
    Loader::new(dataset, tokenizer(), statistics(), 0, options).unwrap()
}

/// A scene with no frames and one static feature.
pub(crate) fn empty_scene(header: &str, ids: &[i64]) -> Scene {
    let features = Tensor::from_vec([ids.len(), 1], vec![0.5_f32; ids.len()]).unwrap();
    Scene::new(header, ids, &features, [0.0, -981.0], 0.02).unwrap()
}

/// Adds frames in which every object drifts to the right.
pub(crate) fn with_frames(mut scene: Scene, frames: u32) -> Scene {
    for frame in 0..frames {
        let state = [f64::from(frame), 2.0, 50.0, 0.0, 0.0, 0.0];
        scene
            .push_frame(&vec![state; scene.object_count()])
            .unwrap();
    }
    scene
}

pub(crate) fn sound_scene() -> Scene {
    with_frames(empty_scene("Scene: drift.\n", &[0, 1]), 6)
}

/// Scenes named `s0`, `s1` and so on.
pub(crate) fn in_memory(scenes: impl IntoIterator<Item = Scene>) -> Dataset {
    let numbered = scenes.into_iter().enumerate();
    Dataset::from_scenes(numbered.map(|(index, scene)| (format!("s{index}"), scene))).unwrap()
}

pub(crate) fn indices(batch: &Batch) -> Vec<usize> {
    batch.samples().iter().map(|s| s.index()).collect()
}

pub(crate) fn on_threads<T: Send>(count: usize, work: impl FnOnce() -> T + Send) -> T {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(count);
    pool.build().unwrap().install(work)
}

#[track_caller]
pub(crate) fn assert_fails<T: Debug>(result: Result<T>, kind: ErrorKind, words: &str) -> Error {
    let error = result.unwrap_err();
    assert_eq!(error.kind(), kind, "{error}");
    assert!(error.to_string().contains(words), "{error}");
    error
}
