//! The zip archive around an `.npz` or a `.pt`.

use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use core_tensor::torch::Checkpoint;
use core_tensor::{ErrorKind, TensorFile};
use zip::CompressionMethod::{Deflated, Stored};

use super::craft::{npy, patch_directory, tensor, zip};
use super::{assert_refused, fixture_bytes};

const ONE_BYTE: &str = "{'descr': '|u1', 'fortran_order': False, 'shape': (), }";

#[test]
fn a_name_may_be_as_long_as_zip_allows() {
    let name = "n".repeat(60_000);
    let archive = zip(Stored, &[(&format!("{name}.npy"), &npy(ONE_BYTE, &[7]))]);
    let file = TensorFile::from_bytes(archive).unwrap();
    assert_eq!(*file.read(&name).unwrap().bytes(), [7]);
}

#[test]
fn a_flipped_name_is_damage_and_no_missing_array() {
    let archive = zip(Stored, &[("a.npy", &npy(ONE_BYTE, &[7]))]);
    let file = TensorFile::from_bytes(patch_directory(archive, 46, b"c")).unwrap();
    for name in ["a", "c"] {
        let error = file.get(name).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Malformed);
        assert!(error.message().contains("says `c.npy`"), "{error}");
    }
}

#[test]
fn several_archives_in_one_file_are_refused() {
    let names = ["checkpoint.pt", "views.pt", "dtypes.npz", "odd.npz"];
    for (first, second) in names.into_iter().flat_map(|a| names.map(|b| (a, b))) {
        let (first, second) = (fixture_bytes(first), fixture_bytes(second));
        assert_refused([&first[..], &second].concat(), "several zip archives");
        assert_refused([&first[..], &second[..100]].concat(), "several saves");
    }
}

#[test]
fn padding_may_follow_an_archive() {
    let padded = [fixture_bytes("dtypes.npz"), vec![0; 5000]].concat();
    assert_eq!(TensorFile::from_bytes(padded).unwrap().names().len(), 14);
}

#[test]
fn the_fingerprint_sums_the_entries_of_the_directory_and_no_end_record() {
    let bytes = fixture_bytes("checkpoint.pt");
    let find = |magic: &[u8]| bytes.windows(4).position(|at| at == magic).unwrap();
    let mut crc = flate2::Crc::new();
    crc.update(&bytes[find(b"PK\x01\x02")..find(b"PK\x06\x06")]);
    let expected = (bytes.len() as u64) << 32 | u64::from(crc.sum());
    let checkpoint = Checkpoint::from_bytes(bytes).unwrap();
    assert_eq!(checkpoint.fingerprint().unwrap(), expected);
}

struct Counting(Cursor<Vec<u8>>, Arc<AtomicUsize>);

impl Read for Counting {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.1.fetch_add(buffer.len(), Ordering::Relaxed);
        self.0.read(buffer)
    }
}

impl Seek for Counting {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}

#[test]
fn each_storage_is_checked_once_for_all_its_views() {
    const LEN: usize = 20_000;

    let keys: Vec<u8> = (b'A'..=b'Z').chain(b'a'..=b'z').collect();
    let mut pickle = b"\x80\x02](".to_vec();
    for offset in 0..20 {
        for &key in &keys {
            pickle.extend(tensor(key, LEN as i64, offset, 1, 1));
        }
    }
    pickle.extend(b"e.");
    let data: Vec<u8> = (0..LEN).map(|i| (i * i / 7) as u8).collect();
    let name = |&key: &u8| format!("a/data/{}", char::from(key));
    let names: Vec<_> = keys.iter().map(name).collect();
    let mut members = vec![("a/data.pkl", &pickle[..])];
    members.extend(names.iter().map(|name| (&name[..], &data[..])));

    for method in [Stored, Deflated] {
        let archive = zip(method, &members);
        let (len, read) = (archive.len(), Arc::new(AtomicUsize::new(0)));
        let file = TensorFile::from_reader(Counting(Cursor::new(archive), read.clone())).unwrap();
        for position in 0..file.names().len() {
            file.get(&position.to_string()).unwrap().verify().unwrap();
        }
        assert!(read.load(Ordering::Relaxed) < 3 * len);
    }
}
