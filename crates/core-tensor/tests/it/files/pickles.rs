//! What `pickle.dump` writes.

use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use core_tensor::torch::{Checkpoint, ValueKind};
use core_tensor::{ErrorKind, TensorFile};
use proptest::prelude::*;

use super::craft::tensor;
use super::torch::assert_same_tensors;
use super::{assert_counts_to_five, assert_refused, fixture, fixture_bytes, open};

const PROTOCOLS: [&str; 4] = [
    "protocol2.pkl",
    "protocol3.pkl",
    "protocol4.pkl",
    "protocol5.pkl",
];

/// A pickle of the bytes under protocol 2.
fn as_text(bytes: &[u8]) -> Vec<u8> {
    let text = String::from_iter(bytes.iter().copied().map(char::from));
    let len = (text.len() as u32).to_le_bytes();
    [
        b"\x80\x02c_codecs\nencode\nX",
        &len[..],
        text.as_bytes(),
        b"U\x06latin1\x86R.",
    ]
    .concat()
}

fn replaced(name: &str, old: &[u8], new: &[u8]) -> Vec<u8> {
    let mut bytes = fixture_bytes(name);
    let at = bytes.windows(old.len()).position(|window| window == old);
    bytes[at.unwrap()..][..new.len()].copy_from_slice(new);
    bytes
}

#[test]
fn tensors_and_arrays_have_torchs_values_in_every_protocol() {
    for name in PROTOCOLS {
        assert_same_tensors(name, "pickled.safetensors");
    }
}

#[test]
fn long_bytes_that_are_no_storage_are_plain_values() {
    for name in PROTOCOLS {
        let checkpoint = Checkpoint::open(fixture(name)).unwrap();
        let get = |key| checkpoint.root().get(key).unwrap();
        assert_eq!(get("blob").kind(), ValueKind::Bytes);
        assert_eq!(get("blob").as_bytes().unwrap(), Vec::from_iter(0..=255));
        assert_eq!(get("word").as_str().unwrap(), "é".repeat(40));
    }
}

#[test]
fn any_part_of_a_long_storage_reads_from_a_gzipped_pickle() {
    for file in ["long_protocol2.pkl.gz", "long_protocol4.pkl.gz"].map(open) {
        assert_counts_to_five(&file.read("after").unwrap());
        let stored = file.get("bytes").unwrap();
        for range in [0..150_000, 10_000..40_000, 149_999..150_000] {
            let expected = Vec::from_iter(range.clone().map(|index| (index % 251) as u8));
            let part = stored.narrow(0, range).unwrap().read().unwrap();
            assert!(*part.bytes() == expected);
        }
    }
}

struct Counted(Cursor<Vec<u8>>, Arc<AtomicUsize>);

impl Read for Counted {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let len = self.0.read(out)?;
        self.1.fetch_add(len, Ordering::Relaxed);
        Ok(len)
    }
}

impl Seek for Counted {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}

#[test]
fn a_storage_stays_in_the_file_until_it_is_read() {
    let mut bytes = Vec::new();
    let gzipped = fixture_bytes("long_protocol4.pkl.gz");
    flate2::read::GzDecoder::new(&gzipped[..])
        .read_to_end(&mut bytes)
        .unwrap();
    let count = Arc::new(AtomicUsize::new(0));
    let file = TensorFile::from_reader(Counted(Cursor::new(bytes), Arc::clone(&count))).unwrap();
    assert!(count.swap(0, Ordering::Relaxed) < 75_000);
    file.read("bytes").unwrap();
    assert!(count.load(Ordering::Relaxed) >= 150_000);
}

#[test]
fn files_that_are_not_one_whole_pickle_are_named() {
    assert_refused(fixture_bytes("protocol4.pkl").repeat(2), "several dumps");
    let data_pkl = [b"\x80\x02", &tensor(b'0', 4, 0, 4, 1)[..], b"."].concat();
    assert_refused(data_pkl, "only the pickle of a PyTorch file");
    let joblib = b"\x80\x04cjoblib.numpy_pickle\nNumpyArrayWrapper\n)\x81}b\x01\xff\x00.";
    assert_eq!(
        assert_refused(joblib.to_vec(), "joblib").kind(),
        ErrorKind::Unsupported
    );
}

#[test]
fn a_damaged_storage_is_an_error_that_gives_its_place() {
    let six_elements = b"\x06\0\0\0\0\0\0\0";
    assert_refused(
        replaced("protocol4.pkl", six_elements, b"\x07"),
        "in the storage at byte",
    );
    assert_refused(
        replaced("protocol4.pkl", b"cpuq\x03K\x06", b"cpuq\x03K\x07"),
        "should hold 7",
    );
    assert_refused(
        replaced("protocol2.pkl", b"\xc2\x80\x02", b"\xc4"),
        "pickled as text are damaged",
    );
    let too_short = b"\x80\x03ctorch.storage\n_load_from_bytes\nC\x01a\x85R.";
    assert_refused(too_short.to_vec(), "a pickled storage is damaged");
}

#[test]
fn the_header_of_a_storage_is_short() {
    let header = [&[b'N'; 1024][..], b"."].concat();
    let len = (header.len() as u32).to_le_bytes();
    let call = b"\x80\x03ctorch.storage\n_load_from_bytes\nB";
    assert_refused(
        [call, &len[..], &header, b"\x85R."].concat(),
        "byte 1024 of the pickle",
    );
}

proptest! {
    #![proptest_config(crate::seeded(40))]

    #[test]
    fn bytes_as_text_come_back_wherever_a_block_ends(
        pattern in prop::collection::vec(any::<u8>(), 1..9),
        len in prop_oneof![0..300_usize, 8190..8195_usize, 16_000..40_000_usize],
    ) {
        let bytes = Vec::from_iter(pattern.into_iter().cycle().take(len));
        let checkpoint = Checkpoint::from_bytes(as_text(&bytes))?;
        prop_assert!(checkpoint.root().as_bytes() == Some(&bytes[..]));
    }
}
