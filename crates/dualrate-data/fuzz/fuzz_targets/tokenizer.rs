//! No vocabulary or list of merges causes a panic.

#![no_main]

use dualrate_data::Tokenizer;

libfuzzer_sys::fuzz_target!(|input: (&str, &str)| {
    let (model, text) = input;
    let file = format!(r#"{{"model": {{"type": "BPE", {model}}}}}"#);
    if let Ok(tokenizer) = Tokenizer::from_reader(file.as_bytes()) {
        _ = tokenizer.encode(text);
    }
});
