//! Writing `.npy` and `.npz`.

use core_tensor::{DType, ErrorKind, NpzWriter, Tensor, TensorFile};

fn archive(writer: &NpzWriter) -> core_tensor::Result<TensorFile> {
    let mut bytes = Vec::new();
    writer.write_to(&mut bytes)?;
    TensorFile::from_bytes(bytes)
}

#[test]
fn a_view_is_written_as_the_format_prescribes() {
    let tensor = Tensor::from_vec([2, 2], vec![1_i16, 2, 3, 4]).unwrap();
    let mut bytes = Vec::new();
    tensor.transpose().write_npy_to(&mut bytes).unwrap();

    let (header, data) = bytes.split_at(128);
    assert_eq!(header[..10], *b"\x93NUMPY\x01\x00\x76\x00");
    assert_eq!(
        str::from_utf8(&header[10..]).unwrap().trim_end(),
        "{'descr': '<i2', 'fortran_order': False, 'shape': (2, 2)}"
    );
    assert_eq!(data, [1, 0, 3, 0, 2, 0, 4, 0]);
}

#[test]
fn every_dtype_that_numpy_wrote_comes_back_in_order() {
    let original = TensorFile::open("tests/fixtures/files/dtypes.npz").unwrap();
    let mut writer = NpzWriter::new();
    for name in original.names_in_order() {
        writer.push(name, original.read(name).unwrap());
    }
    let copy = archive(&writer).unwrap();
    assert!(copy.names_in_order().eq(original.names_in_order()));
    for name in original.names() {
        let tensor = original.read(name).unwrap();
        assert!(copy.read(name).unwrap().is_identical(&tensor), "{name}");
    }
}

#[test]
fn a_refused_write_leaves_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.npy");
    let tensor = Tensor::from(vec![1.0_f32]);
    tensor.save_npy(&path).unwrap();

    let narrow = tensor.to_dtype(DType::BF16).unwrap();
    let error = narrow.save_npy(&path).unwrap_err();
    assert_eq!(
        (error.kind(), error.path()),
        (ErrorKind::UnsupportedDType, Some(&*path))
    );
    let twice = NpzWriter::new().tensor("a", vec![1]).tensor("a", vec![2]);
    assert!(
        twice
            .save(&path)
            .unwrap_err()
            .message()
            .contains("`a` is taken")
    );
    let kept = TensorFile::open(&path).unwrap().read("array").unwrap();
    assert!(kept.is_identical(&tensor));
}
