//! `.npy`, `.npz` and safetensors. Seed it with those in `tests/fixtures/files`.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| core_tensor_fuzz::exercise(bytes.to_vec()));
