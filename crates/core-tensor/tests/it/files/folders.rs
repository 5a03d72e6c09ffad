//! Folders of models and of arrays, and distributed checkpoints.

use std::fs;

use core_tensor::{Format, Tensor, TensorFile};
use tempfile::TempDir;

use super::{assert_counts_to_five, fixture, left_out, open};

/// A copy of the fixture folder `base`, if any, with these fixtures under these names.
fn folder_of(base: Option<&str>, files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for entry in base
        .into_iter()
        .flat_map(|base| fs::read_dir(fixture(base)).unwrap())
    {
        let entry = entry.unwrap();
        fs::copy(entry.path(), folder.path().join(entry.file_name())).unwrap();
    }
    for (name, source) in files {
        fs::copy(fixture(source), folder.path().join(name)).unwrap();
    }
    folder
}

#[test]
fn a_model_in_one_file_opens_by_its_folder() {
    let files = [
        ("pytorch_model.bin", "checkpoint.pt"),
        ("config.json", "noisy.json"),
        ("model.safetensors", "model.safetensors"),
    ];
    let file = TensorFile::open(folder_of(None, &files)).unwrap();
    assert_counts_to_five(&file.read("0.weight").unwrap());
    let only_torch = TensorFile::open(folder_of(None, &files[..2])).unwrap();
    assert_eq!(
        (file.format(), only_torch.format()),
        (Format::Safetensors, Format::Torch)
    );

    let folder = folder_of(None, &files);
    assert_eq!(
        left_out(&TensorFile::open(&folder).unwrap()),
        ["pytorch_model.bin"]
    );
}

#[test]
fn a_folder_with_two_models_is_refused_naming_both() {
    let folder = folder_of(
        Some("sharded"),
        &[("model.safetensors", "views.safetensors")],
    );
    let error = TensorFile::open(&folder).unwrap_err();
    let names = error.message().split([' ', ',']);
    assert_eq!(
        names
            .filter(|name| name.starts_with("model.safetensors"))
            .count(),
        2,
        "{error}"
    );
}

#[test]
fn a_shard_that_the_index_omits_is_named() {
    let folder = folder_of(
        Some("sharded"),
        &[("layer2.safetensors", "views.safetensors")],
    );
    for path in [
        folder.path(),
        &folder.path().join("model.safetensors.index.json"),
    ] {
        assert_eq!(
            left_out(&TensorFile::open(path).unwrap()),
            ["layer2.safetensors"]
        );
    }
}

#[test]
fn a_folder_of_arrays_names_them_by_their_stems() {
    let files = [
        ("h.10.npy", "version1.npy"),
        ("h.9.NPY", "version2.npy"),
        ("wrong.npy", "views.pt"),
        ("._h.9.npy", "noisy.json"),
    ];
    let folder = folder_of(None, &files);
    fs::create_dir(folder.path().join("more")).unwrap();
    let file = TensorFile::open(&folder).unwrap();
    assert!(file.names_in_order().eq(["h.9", "h.10", "wrong"]));
    assert_counts_to_five(&file.read("h.9").unwrap());
    assert!(
        file.get("wrong")
            .unwrap_err()
            .path()
            .unwrap()
            .ends_with("wrong.npy")
    );
    assert_eq!(left_out(&file), ["more/"]);
}

#[test]
fn a_distributed_checkpoint_is_put_together_from_its_ranks() {
    let file = open("../models/distributed");
    assert_eq!(
        (file.format(), left_out(&file)),
        (Format::Distributed, vec!["step".into()])
    );
    assert!(file.names().eq(["columns", "one_row", "rows", "scalar"]));
    let whole = Tensor::from_vec([5, 3], (0..15_u8).map(f32::from).collect()).unwrap();
    for name in ["rows", "columns"] {
        let stored = file.get(name).unwrap();
        assert!(stored.is_identical(&whole).unwrap());
        let part = stored.narrow(0, 2..4).unwrap().narrow(1, 1..3).unwrap();
        assert_eq!(
            *part.read().unwrap().values::<f32>().unwrap(),
            [7.0, 8.0, 10.0, 11.0]
        );
    }
    assert!(
        file.read("one_row")
            .unwrap()
            .is_identical(&whole.narrow(0, 0..1).unwrap())
    );
    assert!(
        file.read("scalar")
            .unwrap()
            .is_identical(&Tensor::scalar(2.5_f32))
    );
}

#[test]
fn a_lost_rank_is_named() {
    let folder = folder_of(Some("../models/distributed"), &[]);
    fs::remove_file(folder.path().join("__1_0.distcp")).unwrap();
    let error = TensorFile::open(&folder).unwrap().get("rows").unwrap_err();
    assert!(error.path().unwrap().ends_with("__1_0.distcp"), "{error}");
}

#[test]
fn parts_that_overlap_are_refused() {
    let folder = folder_of(Some("../models/distributed"), &[]);
    let path = folder.path().join(".metadata");
    let mut metadata = fs::read(&path).unwrap();
    // The second part of `rows` begins at the index (3, 0). Make that (2, 0).
    for at in memchr::memmem::find_iter(&metadata.clone(), b"K\x03K\x00\x86") {
        metadata[at + 1] = 2;
    }
    fs::write(path, metadata).unwrap();
    let error = TensorFile::open(&folder).unwrap().get("rows").unwrap_err();
    assert!(error.message().contains("each element once"), "{error}");
}
