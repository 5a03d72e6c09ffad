//! Any name, with slices, joins and patterns, is refused or gives an array. Nothing panics.

#![no_main]

use field_data::{ArrayPath, SplitOptions, SplitSpec, check};

const STACKS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/fixtures/stacks");

libfuzzer_sys::fuzz_target!(|text: &str| {
    _ = ArrayPath::new(format!("{STACKS}/waves.npz"))
        .name(text)
        .read();

    if let Ok(options) = SplitOptions::new().convert(true).parse_keys(text) {
        _ = check(STACKS, &[SplitSpec::new("waves.npz")], &options);
    }
});
