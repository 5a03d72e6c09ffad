//! Files that were cut short or had a bit flipped.

use core_tensor::{Tensor, TensorFile};
use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::{fixture_bytes, read_all};

const WITH_CHECKSUMS: [&str; 6] = [
    "dtypes.npz",
    "dtypes_big_fortran_deflated.npz",
    "gzipped.npy.gz",
    "views.pt",
    "views_deflated.pt",
    "values_protocol5.pt",
];
const WITHOUT_CHECKSUMS: [&str; 6] = [
    "protocol2.pkl",
    "protocol5.pkl",
    "version2.npy",
    "views_older_form.pt",
    "whole_model_older_form.pt",
    "dtypes.safetensors",
];

fn flipped(name: &str, bit: Index) -> Vec<u8> {
    let mut bytes = fixture_bytes(name);
    let bit = bit.index(8 * bytes.len());
    bytes[bit / 8] ^= 1 << (bit % 8);
    bytes
}

proptest! {
    #![proptest_config(crate::seeded(600))]

    #[test]
    fn a_cut_file_never_opens(name in select([&WITH_CHECKSUMS[..], &WITHOUT_CHECKSUMS].concat()), len: Index) {
        let mut bytes = fixture_bytes(name);
        bytes.truncate(len.index(bytes.len()));
        prop_assert!(TensorFile::from_bytes(bytes).is_err());
    }

    #[test]
    fn a_flipped_bit_never_changes_values_under_a_checksum(name in select(&WITH_CHECKSUMS[..]), bit: Index) {
        let sound = read_all(fixture_bytes(name))?;
        let is_sound = |tensor: &Tensor| sound.iter().any(|other| other.is_identical(tensor));
        prop_assert!(read_all(flipped(name, bit)).unwrap_or_default().iter().all(is_sound));
    }

    #[test]
    fn a_flipped_bit_gives_an_error_or_whole_tensors(name in select(&WITHOUT_CHECKSUMS[..]), bit: Index) {
        let is_whole = |tensor: &Tensor| tensor.bytes().len() == tensor.len() * tensor.dtype().size();
        prop_assert!(read_all(flipped(name, bit)).unwrap_or_default().iter().all(is_whole));
    }
}
