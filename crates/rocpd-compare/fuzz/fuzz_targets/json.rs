//! The JSON reader. Seed it with `tests/fixtures/results.json`.

#![no_main]

use serde::de::IgnoredAny;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if !bytes.starts_with(b"{") {
        return;
    }
    let is_read = rocpd_compare_fuzz::exercise(bytes).is_ok();
    // Apart from `NaN` and `Infinity`, nothing may pass that serde_json's grammar refuses.
    if is_read && !bytes.windows(2).any(|pair| pair == b"Na" || pair == b"In") {
        serde_json::from_slice::<IgnoredAny>(bytes).unwrap();
    }
});
