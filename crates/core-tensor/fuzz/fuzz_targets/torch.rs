//! Both forms of `.pt`, and plain pickles. Seed it with the `.pt` and `.pkl` files in
//! `tests/fixtures/files`.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| core_tensor_fuzz::exercise(without_checksums(bytes)));

/// A checksum would stop every change to a pickle before a tensor is rebuilt, and 0 means none.
fn without_checksums(bytes: &[u8]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for at in 0..bytes.len().saturating_sub(20) {
        if bytes[at..].starts_with(b"PK\x01\x02") {
            bytes[at + 16..at + 20].fill(0);
        }
    }
    bytes
}
