//! HDF5 and MATLAB files.

use std::io::Write;

use core_tensor::{DType, ErrorKind, Format, Tensor, TensorFile};
use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::{assert_counts_to_five, assert_refused, fixture_bytes, read_all};

const MATLAB: [&str; 3] = ["v5.mat", "v7.mat", "v73.mat"];
const ALL: [&str; 7] = [
    "layouts.h5",
    "dtypes.h5",
    "links_old.h5",
    "links_new.h5",
    "v5.mat",
    "v7.mat",
    "v73.mat",
];
const STACKS: [(&str, &str); 7] = [
    ("layouts.h5", "contiguous"),
    ("layouts.h5", "chunks"),
    ("layouts.h5", "gzip"),
    ("layouts.h5", "lzf"),
    ("v5.mat", "stack"),
    ("v7.mat", "stack"),
    ("v73.mat", "stack"),
];

fn bytes(name: &str) -> Vec<u8> {
    fixture_bytes(&format!("../hdf5/{name}"))
}

fn open(name: &str) -> TensorFile {
    super::open(&format!("../hdf5/{name}"))
}

fn stack() -> Tensor {
    Tensor::from_vec([7, 9, 10], (0..630_i32).collect()).unwrap()
}

#[track_caller]
fn assert_says(file: &TensorFile, name: &str, words: &str) -> ErrorKind {
    let error = file.get(name).unwrap_err();
    assert!(error.message().contains(words), "{error}");
    error.kind()
}

#[test]
fn every_dtype_reads() {
    let (file, numpy) = (open("dtypes.h5"), super::open("dtypes.npz"));
    assert_eq!(file.format(), Format::Hdf5);
    assert!(file.names().eq(numpy.names()));
    for name in numpy.names() {
        assert!(
            file.get(name)
                .unwrap()
                .is_identical(&numpy.read(name).unwrap())
                .unwrap(),
            "{name}"
        );
    }
}

#[test]
fn gaps_take_the_fill_value_and_the_unreadable_is_named() {
    let file = open("odd.h5");
    assert_eq!(
        *file.read("/gaps").unwrap().values::<f32>().unwrap(),
        [-1.0, -1.0, 5.0, 6.0]
    );
    assert_eq!(
        assert_says(&file, "vast", "never written"),
        ErrorKind::LimitExceeded
    );
    assert_eq!(
        assert_says(&file, "records", "compound"),
        ErrorKind::UnsupportedDType
    );
    assert_eq!(
        assert_says(&file, "packed", "scaleoffset"),
        ErrorKind::Unsupported
    );
}

#[test]
fn no_link_goes_unmentioned() {
    for (name, many) in [("links_old.h5", "many/8"), ("links_new.h5", "many/*")] {
        let file = open(name);
        assert_eq!(
            Vec::from_iter(file.names_in_order()),
            ["2/data", "10/data", "10/far"]
        );
        assert_counts_to_five(&file.read("2/data").unwrap());
        assert_says(&file, "10/far", "external link");
        assert_says(&file, "alias", "a soft link to `/2/data`");
        let left_out = file.left_out().unwrap();
        for name in ["alias", "note", "2/up", "2/data@unit", many] {
            assert!(
                left_out.iter().any(|(other, _)| other == name),
                "{name}: {left_out:?}"
            );
        }
    }
}

#[test]
fn every_matlab_version_gives_the_same_arrays() {
    for file in MATLAB.map(open) {
        assert_eq!(file.format(), Format::Mat);
        let names = [
            "cells",
            "complex",
            "empty",
            "flags",
            "options/six",
            "sparse",
            "stack",
        ];
        assert_eq!(Vec::from_iter(file.names()), names);
        for (name, dtype) in [
            ("flags", DType::Bool),
            ("complex", DType::C64),
            ("options/six", DType::F64),
        ] {
            let array = file.read(name).unwrap();
            assert_eq!(array.dtype(), dtype);
            assert_counts_to_five(&array);
        }
        assert_eq!(file.read("empty").unwrap().shape(), [0, 3]);
        assert_says(&file, "cells", "cell array");
        assert_says(&file, "sparse", "sparse matrix");
        assert_eq!(file.left_out().unwrap(), [("note".into(), "text".into())]);
    }
}

/// A big-endian, compressed double `x` of shape [2, 3], whose values are stored as int16.
fn narrow_matlab_file() -> Vec<u8> {
    let words = [
        14,
        64,
        6,
        8,
        6,
        0,
        5,
        8,
        2,
        3,
        0x0001_0001,
        0x7800_0000,
        3,
        12,
    ];
    let mut matrix = Vec::from_iter(words.into_iter().flat_map(u32::to_be_bytes));
    matrix.extend(
        [0, 3, 1, 4, 2, 5, 0, 0]
            .into_iter()
            .flat_map(i16::to_be_bytes),
    );
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::none());
    encoder.write_all(&matrix).unwrap();
    let body = encoder.finish().unwrap();
    let tag = [15, body.len() as u32].map(u32::to_be_bytes).concat();
    [
        format!("{:124}\x01\0MI", "MATLAB 5.0").into_bytes(),
        tag,
        body,
    ]
    .concat()
}

#[test]
fn narrowly_stored_values_get_their_class_and_their_checksum_counts() {
    let mut file = narrow_matlab_file();
    let array = &read_all(file.clone()).unwrap()[0];
    assert_eq!(array.dtype(), DType::F64);
    assert_counts_to_five(array);
    let last_value = file.len() - 9;
    file[last_value] ^= 1;
    assert_refused(file, "damaged");
}

#[test]
fn a_repeated_variable_spoils_only_its_own_name() {
    let twice = [&bytes("v7.mat")[..], &bytes("v5.mat")[128..]].concat();
    let file = TensorFile::from_bytes(twice).unwrap();
    assert_eq!(file.names().len(), 7);
    assert_says(&file, "stack", "several variables");
}

#[test]
fn a_tensor_too_large_for_memory_is_rearranged_through_a_file() {
    let tall = open("tall.h5").get("tall").unwrap();
    assert_eq!(tall.chunk_rows(), 600);
    let rows = tall.for_rows().unwrap();
    assert_eq!((rows.chunk_rows(), rows.shape()), (1, tall.shape()));
    for row in [0, 299, 599] {
        let mut expected = vec![7; 64 * 1024];
        expected[64 * 1024 - 256..].fill(row as u8);
        assert_eq!(
            *rows
                .narrow(0, row..row + 1)
                .unwrap()
                .read()
                .unwrap()
                .bytes(),
            expected
        );
    }
}

proptest! {
    #![proptest_config(crate::seeded(300))]

    #[test]
    fn any_box_of_any_layout_reads((file, name) in select(&STACKS[..]), ends: [[Index; 2]; 3]) {
        let (mut stored, mut expected) = (open(file).get(name)?, stack());
        for (axis, ends) in ends.into_iter().enumerate() {
            let [a, b] = ends.map(|end| end.index(expected.shape()[axis] + 1));
            stored = stored.narrow(axis, a.min(b)..a.max(b))?;
            expected = expected.narrow(axis, a.min(b)..a.max(b))?;
            prop_assert!(stored.read()?.is_identical(&expected));
            prop_assert!(stored.for_rows()?.read()?.is_identical(&expected));
        }
    }

    #[test]
    fn a_cut_hdf5_file_never_opens(name in select(&ALL[..4]), len: Index) {
        let mut bytes = bytes(name);
        bytes.truncate(len.index(bytes.len()));
        prop_assert!(TensorFile::from_bytes(bytes).is_err());
    }

    #[test]
    fn a_flipped_bit_gives_an_error_or_whole_tensors(name in select(&ALL[..]), bit: Index) {
        let mut bytes = bytes(name);
        let bit = bit.index(8 * bytes.len());
        bytes[bit / 8] ^= 1 << (bit % 8);
        if let Ok(file) = TensorFile::from_bytes(bytes) {
            let arrays = file.names().flat_map(|name| file.get(name));
            let small = arrays.filter(|array| array.shape().element_count() < 1 << 16);
            for tensor in small.flat_map(|array| array.read()) {
                prop_assert_eq!(tensor.bytes().len(), tensor.len() * tensor.dtype().size());
            }
        }
    }
}
