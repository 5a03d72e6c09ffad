//! Fixtures, and the recipes that the tests share with their generator.

use std::fmt::Debug;
use std::fs;
use std::path::{Path, PathBuf};

use field_data::ndarray::Array2;
use field_data::{ErrorKind, Generator, Result, Split, SplitOptions, SplitSpec};
use serde::de::DeserializeOwned;
use tempfile::TempDir;

pub(crate) const POINTS: usize = 9;

pub(crate) fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/fixtures")
        .join(name)
}

pub(crate) fn options() -> SplitOptions {
    SplitOptions::new().points(POINTS)
}

pub(crate) fn train() -> Split {
    Split::load(fixture("splits"), &SplitSpec::new("train"), &options()).unwrap()
}

/// A part of `expected.json`.
pub(crate) fn expected<T: DeserializeOwned>(key: &str) -> T {
    let mut all: serde_json::Value =
        serde_json::from_str(include_str!("../fixtures/expected.json")).unwrap();
    serde_json::from_value(all[key].take()).unwrap()
}

/// A root whose only split, `s`, holds these files.
pub(crate) fn root_with(
    files: impl IntoIterator<Item = (impl AsRef<Path>, impl AsRef<[u8]>)>,
) -> TempDir {
    let root = tempfile::tempdir().unwrap();
    fs::create_dir(root.path().join("s")).unwrap();
    for (name, bytes) in files {
        fs::write(root.path().join("s").join(name), bytes).unwrap();
    }
    root
}

pub(crate) fn bytes_of(file: &str) -> Vec<u8> {
    fs::read(fixture("splits").join(file)).unwrap()
}

pub(crate) fn noise(seed: usize, fields: usize, points: usize) -> Array2<f64> {
    let mut generator = Generator::new(seed as u128);
    Array2::from_shape_fn((fields, points), |(field, point)| {
        (generator.random() - 0.4) * f64::from(1 << (2 * ((field * points + point) % 11)))
    })
}

pub(crate) fn digest(words: impl IntoIterator<Item = u64>) -> u64 {
    words
        .into_iter()
        .fold(0xcbf2_9ce4_8422_2325, |state, word| {
            (state ^ word).wrapping_mul(0x100_0000_01b3)
        })
}

pub(crate) fn digest_f32<'a>(values: impl IntoIterator<Item = &'a f32>) -> u64 {
    digest(values.into_iter().map(|value| value.to_bits().into()))
}

/// The result of `work`, which must be the same on 1, 2 and 8 threads.
pub(crate) fn on_any_threads<T: PartialEq + Debug + Send>(work: impl Fn() -> T + Sync) -> T {
    let [one, two, eight] = [1, 2, 8].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        pool.unwrap().install(&work)
    });
    assert_eq!(one, two);
    assert_eq!(one, eight);
    one
}

#[track_caller]
pub(crate) fn assert_fails<T: Debug>(result: Result<T>, kind: ErrorKind, words: &str) {
    let error = result.unwrap_err();
    assert_eq!(error.kind(), kind, "{error}");
    assert!(error.to_string().contains(words), "{error}");
}

/// Seeded truncations and single flipped bits.
pub(crate) fn damaged(sound: &[u8], count: usize) -> impl Iterator<Item = Vec<u8>> {
    let mut generator = Generator::new(7);
    (0..count).map(move |round| {
        let bit = generator.integers(0..8 * sound.len() as i64).unwrap() as usize;
        let mut bytes = sound.to_vec();
        match round % 4 {
            0 => bytes.truncate(bit / 8),
            _ => bytes[bit / 8] ^= 1 << (bit % 8),
        }
        bytes
    })
}
