//! Any bytes are refused or give a configuration, whose JSON is strict.

#![no_main]

use field_data::{Config, write_json};
use serde_json::Value;
use serde_json::value::RawValue;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(config) = Config::from_reader(bytes) else {
        return;
    };
    let mut json = Vec::new();
    write_json(&mut json, &config).unwrap();
    serde_json::from_slice::<Box<RawValue>>(&json).unwrap();

    _ = config.deserialize::<Value>();
    _ = config.get::<Vec<f64>>("floats");
    _ = config.get::<f64>("run.lr");
});
