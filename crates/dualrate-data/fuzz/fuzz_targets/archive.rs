//! No archive causes a panic, or a file outside the cache.

#![no_main]

use std::fs;

use dualrate_data::{CacheOptions, build_cache};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let folder = tempfile::tempdir().unwrap();
    let (archive, out) = (folder.path().join("in.tar"), folder.path().join("out"));
    fs::write(&archive, bytes).unwrap();
    fs::create_dir(&out).unwrap();
    _ = build_cache([archive], out, &CacheOptions::new().keep_going(true));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
});
