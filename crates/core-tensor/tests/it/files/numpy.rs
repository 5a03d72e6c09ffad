//! `.npy` and `.npz`.

use core_tensor::{ErrorKind, Format, Scalar, TensorFile};
use zip::CompressionMethod::{Deflated, Stored};

use super::craft::{npy, patch_directory, zip};
use super::{assert_counts_to_five, assert_refused, fixture_bytes, open, read_all};

const TWO_BYTES: &str = "{'descr': '|u1', 'fortran_order': False, 'shape': (2,), }";

#[test]
fn every_dtype_reads_in_either_byte_and_memory_order() {
    let (plain, flipped) = (open("dtypes.npz"), open("dtypes_big_fortran_deflated.npz"));
    assert_eq!((plain.format(), plain.names().len()), (Format::Npz, 14));
    for code in plain.names() {
        let tensor = plain.read(code).unwrap();
        assert_eq!(tensor.dtype().size().to_string(), code[1..]);
        assert_counts_to_five(&tensor);
        assert!(flipped.read(code).unwrap().is_identical(&tensor), "{code}");
    }
}

#[test]
fn every_version_and_gzip_read_alike() {
    for name in [
        "version1.npy",
        "version2.npy",
        "version3.npy",
        "gzipped.npy.gz",
    ] {
        assert_counts_to_five(&open(name).read("array").unwrap());
        let streamed = TensorFile::from_stream(&fixture_bytes(name)[..]).unwrap();
        assert_counts_to_five(&streamed.read("array").unwrap());
    }
}

#[test]
fn text_scalars_and_empty_arrays_read_beside_undecodable_members() {
    let file = open("odd.npz");
    assert_eq!(
        file.read("unicode").unwrap().to_strings().unwrap(),
        ["größe", "a\0b", ""]
    );
    assert_eq!(
        file.read("bytes").unwrap().to_strings().unwrap(),
        ["abc", "d"]
    );
    assert_eq!(
        file.read("scalar").unwrap().get(&[]),
        Some(Scalar::Float(2.5))
    );
    assert_eq!(file.read("empty").unwrap().shape(), [0, 3]);
    for (name, words) in [
        ("objects", "object array"),
        ("records", "[('x', '<f4')"),
        ("dates", "<M8[D]"),
    ] {
        let error = file.get(name).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::UnsupportedDType);
        assert!(
            error.message().contains(name) && error.message().contains(words),
            "{error}"
        );
    }
    assert_eq!(file.get("absent").unwrap_err().kind(), ErrorKind::NotFound);
}

#[test]
fn a_header_may_be_spelled_loosely() {
    for header in [
        "{'descr': '<B', 'fortran_order': False, 'shape': (2,)}",
        "{'descr': 'uint8', 'fortran_order': False, 'shape': (2,)}",
        r#"{"shape":(2,),"fortran_order":True,"descr":"u1"}"#,
        "{ u'descr' : u'=u1' , u'fortran_order' : False , u'shape' : ( 2L , ) , }  \n",
    ] {
        assert_eq!(*read_all(npy(header, &[7, 9])).unwrap()[0].bytes(), [7, 9]);
    }
}

#[test]
fn a_faulty_header_is_named() {
    assert_refused(
        npy("{'descr': 'u1', 'shape': ()}", &[0]),
        "lacks the key 'fortran_order'",
    );
    assert_refused(
        npy(&TWO_BYTES.replace("shape", "size"), &[0; 2]),
        "unknown key 'size'",
    );
    assert_refused(
        npy(&TWO_BYTES.replace('2', "-2"), &[0; 2]),
        "the length of an axis",
    );
    assert_refused(npy(&format!("{TWO_BYTES} x"), &[0; 2]), "its end");
    assert_refused(b"\x93NUMPY\x09\x00\x00\x00".to_vec(), "version 9.0");
}

#[test]
fn too_few_and_too_many_bytes_are_errors() {
    assert_refused(npy(TWO_BYTES, &[0]), "cut short");
    assert_refused(npy(TWO_BYTES, &[0; 3]), "several `np.save` calls");
}

#[test]
fn an_archive_gives_arrays_by_their_content_and_names_its_litter() {
    let array = npy(TWO_BYTES, &[1, 2]);
    let members = [
        ("a/ü.npy", &array[..]),
        ("__MACOSX/._a.npy", b"x"),
        ("notes.txt", b"x"),
        ("A", &array),
    ];
    let file = TensorFile::from_bytes(zip(Stored, &members)).unwrap();
    assert!(file.names_in_order().eq(["a/ü", "A"]));
    assert_eq!(*file.read("A").unwrap().bytes(), [1, 2]);
    let litter = ("notes.txt".into(), "a member that is no array".into());
    assert_eq!(file.left_out().unwrap(), [litter]);
    assert_eq!(
        TensorFile::from_bytes(zip(Stored, &[]))
            .unwrap()
            .names()
            .len(),
        0
    );
}

#[test]
fn a_wrong_checksum_is_an_error_even_if_it_is_zero() {
    for method in [Stored, Deflated] {
        let archive = zip(method, &[("a.npy", &npy(TWO_BYTES, &[1, 2]))]);
        assert_refused(patch_directory(archive, 16, &[0; 4]), "CRC-32");
    }
}

#[test]
fn a_stored_array_is_identical_only_to_its_own_sound_bytes() {
    let values: Vec<u8> = (0..300_000_u32).map(|i| (i % 251) as u8).collect();
    let archive = zip(
        Stored,
        &[("a.npy", &npy(&TWO_BYTES.replace('2', "300000"), &values))],
    );
    let open = |bytes| TensorFile::from_bytes(bytes).unwrap().get("a").unwrap();
    let (sound, damaged) = (
        open(archive.clone()),
        open(patch_directory(archive, 16, &[1; 4])),
    );
    assert!(sound.is_identical(&values.clone().into()).unwrap());
    assert!(damaged.is_identical(&values.clone().into()).is_err());
    for changed in [0, 131_072, 299_999] {
        let mut other = values.clone();
        other[changed] ^= 1;
        assert!(!sound.is_identical(&other.into()).unwrap());
    }
}

#[test]
fn encryption_and_other_compression_are_named() {
    let archive = zip(Stored, &[("a.npy", &npy(TWO_BYTES, &[1, 2]))]);
    assert_refused(patch_directory(archive.clone(), 8, &[1]), "encrypted");
    assert_refused(patch_directory(archive, 10, &[12]), "bzip2");
}

#[test]
fn look_alikes_are_named() {
    assert_refused(Vec::new(), "empty");
    assert_refused(b"GGUF\x03\0\0\0".to_vec(), "GGUF");
    assert_refused(b"\x08\x08\x12\x07pytorch".to_vec(), "ONNX");
    assert_refused(b"NRUB\x01\0".to_vec(), "burnpack");
    assert_refused(b"\x00\x05\x16\x07\x00\x02".to_vec(), "macOS");
    assert_refused(
        b"version https://git-lfs.github.com/spec/v1".to_vec(),
        "Git LFS",
    );
    assert_refused([&[1; 257][..], b"ustar"].concat(), "tar archive");
    assert_refused(b"\xfd7zXZ\0\0\x04".to_vec(), "compressed with xz");
}

#[cfg(feature = "ndarray")]
#[test]
fn parts_of_a_large_column_major_array_match_what_ndarray_npy_wrote() {
    use core_tensor::ndarray::{Array, Ix3, ShapeBuilder, s};
    use ndarray_npy::WriteNpyExt;

    let array = Array::from_shape_fn((9000, 5, 7).f(), |(i, j, k)| (100 * i + 10 * j + k) as u32);
    let mut bytes = Vec::new();
    array.write_npy(&mut bytes).unwrap();
    for bytes in [zip(Deflated, &[("array.npy", &bytes)]), bytes] {
        let stored = TensorFile::from_bytes(bytes).unwrap().get("array").unwrap();
        assert_eq!(stored.read().unwrap().view::<u32, Ix3>().unwrap(), array);
        let part = stored
            .narrow(0, 4000..4003)
            .unwrap()
            .narrow(2, 1..6)
            .unwrap();
        assert_eq!(
            part.read().unwrap().view::<u32, Ix3>().unwrap(),
            array.slice(s![4000..4003, .., 1..6])
        );
    }
}

#[test]
fn a_large_deflated_member_is_inflated_only_as_far_as_it_is_read() {
    const LEN: usize = 33 << 20;

    let header = npy(&TWO_BYTES.replace('2', &LEN.to_string()), &[]);
    let values = Vec::from_iter((0..3 << 20).map(|i: usize| (i % 251) as u8));
    // The directory claims 33 MiB, of which only the first three are there.
    let stored = deflate_without_compression(&[&header[..], &values].concat());
    let archive = patch_directory(zip(Stored, &[("a.npy", &stored)]), 10, &[8]);
    let claimed = (header.len() + LEN) as u32;
    let file = TensorFile::from_bytes(patch_directory(archive, 24, &claimed.to_le_bytes()));
    let array = file.unwrap().get("a").unwrap();
    let part = |start: usize| array.narrow(0, start..start + 9).unwrap().read();
    for start in [5, 2_000_000, 77] {
        assert_eq!(*part(start).unwrap().bytes(), values[start..start + 9]);
    }
    assert!(
        part(LEN - 9)
            .unwrap_err()
            .message()
            .contains("ends too soon")
    );
}

fn deflate_without_compression(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::DeflateEncoder::new(Vec::new(), flate2::Compression::none());
    std::io::Write::write_all(&mut encoder, bytes).unwrap();
    encoder.finish().unwrap()
}
