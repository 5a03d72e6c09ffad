//! Tensor files. The fixtures come from the real libraries, through `generate.py` beside them.

mod archives;
mod craft;
mod damage;
mod diff;
mod folders;
#[cfg(feature = "hdf5")]
mod hdf5;
mod limits;
mod models;
mod numpy;
mod pickles;
mod safetensors;
mod torch;

use std::path::PathBuf;

use core_tensor::{Error, Result, Tensor, TensorFile};

fn fixture(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests/fixtures/files", name]
        .iter()
        .collect()
}

fn fixture_bytes(name: &str) -> Vec<u8> {
    std::fs::read(fixture(name)).unwrap()
}

fn open(name: &str) -> TensorFile {
    TensorFile::open(fixture(name)).unwrap()
}

fn read_all(bytes: Vec<u8>) -> Result<Vec<Tensor>> {
    let file = TensorFile::from_bytes(bytes)?;
    let read = |name| {
        let stored = file.get(name)?;
        stored.verify().and_then(|()| stored.read())
    };
    file.names().map(read).collect()
}

#[track_caller]
fn assert_refused(bytes: Vec<u8>, words: &str) -> Error {
    let error = read_all(bytes).unwrap_err();
    assert!(error.to_string().contains(words), "{error}");
    error
}

/// Asserts that a tensor of any numeric dtype is 0 to 5 in two rows.
#[track_caller]
fn assert_counts_to_five(tensor: &Tensor) {
    let last = if tensor.dtype() == core_tensor::DType::Bool {
        1
    } else {
        5
    };
    let expected = Tensor::from_vec([2, 3], (0..6).map(|x| x.min(last)).collect()).unwrap();
    core_tensor::assert_close!(
        tensor,
        expected,
        core_tensor::Tolerance::exact().check_dtype(false)
    );
}

fn left_out(file: &TensorFile) -> Vec<String> {
    let all = file.left_out().unwrap();
    all.into_iter().map(|(name, _)| name).collect()
}
