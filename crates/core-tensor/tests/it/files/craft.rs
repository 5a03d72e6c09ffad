//! Builds files that no sound writer would.

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

pub(super) fn npy(header: &str, data: &[u8]) -> Vec<u8> {
    [
        b"\x93NUMPY\x01\x00",
        &(header.len() as u16).to_le_bytes()[..],
        header.as_bytes(),
        data,
    ]
    .concat()
}

pub(super) fn zip(method: CompressionMethod, members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        writer
            .start_file(
                *name,
                SimpleFileOptions::default().compression_method(method),
            )
            .unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// Overwrites bytes of the first entry of a zip directory.
pub(super) fn patch_directory(mut archive: Vec<u8>, at: usize, bytes: &[u8]) -> Vec<u8> {
    let entry = archive
        .windows(4)
        .position(|window| window == b"PK\x01\x02")
        .unwrap();
    archive[entry + at..][..bytes.len()].copy_from_slice(bytes);
    archive
}

/// A checkpoint with these opcodes, and one storage of the bytes 0 to 3.
pub(super) fn checkpoint(opcodes: &[u8]) -> Vec<u8> {
    let pickle = [b"\x80\x02", opcodes, b"."].concat();
    zip(
        CompressionMethod::Deflated,
        &[("a/data.pkl", &pickle), ("a/data/0", &[0, 1, 2, 3])],
    )
}

/// Opcodes for a vector of bytes in a storage.
pub(super) fn tensor(key: u8, storage_len: i64, offset: i64, len: i64, stride: i64) -> Vec<u8> {
    let int = |value: i64| [b"\x8a\x08", &value.to_le_bytes()[..]].concat();
    [
        &b"ctorch._utils\n_rebuild_tensor_v2\n((U\x07storagectorch\nByteStorage\nU\x01"[..],
        &[key],
        b"U\x03cpu",
        &int(storage_len),
        b"tQ",
        &int(offset),
        &int(len),
        b"\x85",
        &int(stride),
        b"\x85\x89}tR",
    ]
    .concat()
}
