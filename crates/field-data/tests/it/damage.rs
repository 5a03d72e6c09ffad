//! Damaged files are refused or read as they were; nothing panics.

use std::fs;

use field_data::{
    ErrorKind, FindingKind, PrepareOptions, Queries, Split, SplitSpec, TargetTransform, check,
    prepare,
};

use crate::support::*;

fn load(bytes: &[u8]) -> field_data::Result<Split> {
    Split::load(
        root_with([("f.npz", bytes)]).path(),
        &SplitSpec::new("s"),
        &options(),
    )
}

#[track_caller]
fn assert_unreadable(bytes: &[u8], words: &str) {
    let error = load(bytes).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Malformed, "{error}");
    let [finding] = error.report().unwrap().findings() else {
        panic!("more than one finding: {error}");
    };
    assert_eq!(
        (finding.kind(), finding.file()),
        (FindingKind::Unreadable, Some("f.npz"))
    );
    assert!(finding.message().contains(words), "{finding}");
}

fn replaced(mut bytes: Vec<u8>, old: &[u8], new: &[u8]) -> Vec<u8> {
    let at = bytes
        .windows(old.len())
        .position(|window| window == old)
        .unwrap();
    bytes[at..at + new.len()].copy_from_slice(new);
    bytes
}

#[test]
fn an_empty_file() {
    assert_unreadable(b"", "empty");
}

#[test]
fn an_interrupted_write() {
    assert_unreadable(&bytes_of("train/a.npz")[..400], "directory");
}

#[test]
fn a_changed_value() {
    assert_unreadable(
        &replaced(
            bytes_of("train/a.npz"),
            &7f32.to_le_bytes(),
            &9f32.to_le_bytes(),
        ),
        "CRC",
    );
}

#[test]
fn a_changed_header_is_not_taken_for_a_wrong_dtype() {
    assert_unreadable(&replaced(bytes_of("train/a.npz"), b"<f4", b"<i4"), "CRC");
}

#[test]
fn a_git_lfs_pointer() {
    assert_unreadable(b"version https://git-lfs.github.com/spec/v1\n", "LFS");
}

#[test]
fn another_tensor_format() {
    assert_unreadable(
        &fs::read(fixture("v1/prepared.safetensors")).unwrap(),
        "no .npz",
    );
}

#[test]
fn a_folder_named_like_a_field_is_skipped() {
    let root = root_with([("a.npz", bytes_of("train/a.npz"))]);
    fs::create_dir(root.path().join("s/old.npz")).unwrap();
    let report = check(root.path(), &[SplitSpec::new("s")], &options()).unwrap();
    assert_eq!(
        report.to_string(),
        "PASSED: 0 findings and 0 warnings in 1 field of 1 split"
    );
}

#[cfg(unix)]
#[test]
fn a_link_to_nowhere_is_unreadable() {
    let root = root_with([("a.npz", bytes_of("train/a.npz"))]);
    std::os::unix::fs::symlink("gone", root.path().join("s/b.npz")).unwrap();
    let report = check(root.path(), &[SplitSpec::new("s")], &options()).unwrap();
    assert_fails(
        report.require_readable(),
        ErrorKind::Malformed,
        "read: s/b.npz",
    );
}

#[test]
fn a_damaged_prepared_split_never_opens_with_other_values() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out");
    let options = PrepareOptions::new().split_options(options());
    let report = prepare(fixture("splits"), &SplitSpec::new("train"), &path, &options).unwrap();
    let (sound, mut caught) = (train(), 0);
    for bytes in damaged(&fs::read(&path).unwrap(), 600) {
        match Split::from_reader(&bytes[..]) {
            Ok(split) => assert_eq!(split, sound),
            Err(error) => caught += usize::from(error.message().contains("CRC-32")),
        }
        if let Ok(transform) = TargetTransform::from_reader(&bytes[..]) {
            assert_eq!(Some(&transform), report.transform());
        }
    }
    assert!(caught > 100, "the checksums caught {caught}");
}

#[test]
fn damaged_fields_never_load_with_other_values() {
    for file in ["train/a.npz", "test/fresh.npz"] {
        let bytes = bytes_of(file);
        let sound = load(&bytes).unwrap();
        let loaded: Vec<Split> = damaged(&bytes, 300)
            .filter_map(|bytes| load(&bytes).ok())
            .collect();
        assert!(loaded.iter().all(|split| *split == sound));
        assert!(
            loaded.len() < 150,
            "most damage matters, yet {} loaded",
            loaded.len()
        );
    }
}

#[test]
fn damaged_outputs_open_or_name_their_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("damaged");
    for name in ["v1/prepared.safetensors", "v1/queries.safetensors"] {
        for bytes in damaged(&fs::read(fixture(name)).unwrap(), 300) {
            fs::write(&path, bytes).unwrap();
            let errors = [
                Split::open(&path).err(),
                TargetTransform::open(&path).err(),
                Queries::open(&path).err(),
            ];
            for error in errors.into_iter().flatten() {
                assert_eq!(error.path(), Some(&*path), "{error}");
            }
        }
    }
}
