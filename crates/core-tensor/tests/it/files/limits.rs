//! Small files that ask for much.

use core_tensor::{DiffOptions, ErrorKind, TensorFile, diff};
use zip::CompressionMethod::Deflated;

use super::assert_refused;
use super::craft::{checkpoint, npy, patch_directory, tensor, zip};

#[track_caller]
fn assert_over_limit(bytes: Vec<u8>, words: &str) {
    assert_eq!(
        assert_refused(bytes, words).kind(),
        ErrorKind::LimitExceeded
    );
}

fn array_of_shape(shape: &str) -> Vec<u8> {
    npy(
        &format!("{{'descr': '<f8', 'fortran_order': False, 'shape': {shape}}}"),
        &[],
    )
}

#[test]
fn a_header_that_claims_terabytes() {
    assert_refused(array_of_shape("(1000000000000,)"), "cut short");
    assert_over_limit(array_of_shape("(4294967296, 4294967296)"), "too large");
    assert_over_limit(
        b"\x93NUMPY\x02\x00\xff\xff\xff\xff".to_vec(),
        "header claims",
    );
    assert_over_limit(
        [&(1_u64 << 40).to_le_bytes()[..], b"{}"].concat(),
        "header claims",
    );
    assert_refused(
        checkpoint(&[&b"\x8e"[..], &(1_u64 << 40).to_le_bytes()].concat()),
        "cut short",
    );
}

#[test]
fn a_member_that_claims_more_than_deflate_can_give() {
    let archive = zip(Deflated, &[("a.npy", &array_of_shape("(0,)"))]);
    assert_refused(
        patch_directory(archive, 24, &[0, 0, 0, 0x7f]),
        "claims to hold",
    );
}

#[test]
fn a_deeply_nested_pickle() {
    assert_over_limit(
        checkpoint(&[&b"N"[..], &[0x85; 100_000]].concat()),
        "nested",
    );
}

#[test]
fn a_deeply_nested_header_or_index() {
    let header = format!("{{\"a\":{}", "[".repeat(100_000));
    assert_refused(
        [&(header.len() as u64).to_le_bytes()[..], header.as_bytes()].concat(),
        "recursion limit",
    );
    assert_refused(header.into_bytes(), "checkpoint index");
    assert_refused(array_of_shape(&"(".repeat(10_000)), "the length of an axis");
}

#[test]
fn shared_references_that_multiply() {
    // Each `2\x86` makes a pair of what is on top.
    let opcodes = [tensor(b'0', 4, 0, 4, 1), b"2\x86".repeat(60)].concat();
    assert_over_limit(checkpoint(&opcodes), "shared references");
}

#[test]
fn a_pickle_that_inflates_without_end() {
    assert_over_limit(checkpoint(&vec![b'('; 2_100_000]), "operations");
}

#[test]
fn one_list_copied_again_and_again() {
    let setup = [
        &b"cbuiltins\nset\nq\x00]("[..],
        &[b'N'; 100_000],
        b"e\x85q\x01",
    ]
    .concat();
    assert_over_limit(
        checkpoint(&[setup, b"h\x00h\x01R".repeat(1000)].concat()),
        "operations",
    );
}

#[test]
fn a_memo_slot_far_out() {
    assert_refused(checkpoint(b"Nr\xff\xff\xff\xff"), "out of sequence");
}

#[test]
fn a_stride_of_zero_with_an_absurd_shape() {
    assert_over_limit(
        checkpoint(&tensor(b'0', 4, 0, 1 << 40, 0)),
        "repeats a storage",
    );
}

#[test]
fn many_large_views_of_one_small_storage() {
    let opcodes = [tensor(b'0', 4, 0, 1 << 30, 0), b"2\x86".repeat(10)].concat();
    let file = TensorFile::from_bytes(checkpoint(&opcodes)).unwrap();
    assert_eq!(
        diff(&file, &file, &DiffOptions::new()).unwrap_err().kind(),
        ErrorKind::LimitExceeded
    );
}

#[test]
fn a_tensor_that_wraps_itself() {
    let opcodes = b"ctorch._utils\n_rebuild_parameter\n]q\x00Rq\x01h\x00h\x01a0";
    assert_over_limit(checkpoint(opcodes), "wrapped");
}
