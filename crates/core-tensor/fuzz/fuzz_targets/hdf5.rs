//! HDF5 and MATLAB files. Seed it with those in `tests/fixtures/hdf5`.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| core_tensor_fuzz::exercise(bytes.to_vec()));
