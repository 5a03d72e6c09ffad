//! The database reader. Seed it with `tests/fixtures/results.db`.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if bytes.starts_with(b"SQLite format 3\0") {
        _ = rocpd_compare_fuzz::exercise(bytes);
    }
});
