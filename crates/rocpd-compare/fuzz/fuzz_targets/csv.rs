//! The CSV reader, and the choice of format. Seed it with the CSV files in `tests/fixtures`.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| drop(rocpd_compare_fuzz::exercise(bytes)));
