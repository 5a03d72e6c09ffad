//! Normalisers and pre-tokenizers, as lists of steps in JSON.

use serde::Serialize;
use serde_json::Value;
use tokenizers::normalizers::Precompiled;

/// The steps of a normaliser or pre-tokenizer, with sequences flattened.
pub(super) fn steps(part: Option<&impl Serialize>, sequence_key: &str) -> Vec<Value> {
    fn flatten(mut step: Value, key: &str) -> Vec<Value> {
        match step.get_mut(key).map(Value::take) {
            Some(Value::Array(steps)) => steps.into_iter().flat_map(|s| flatten(s, key)).collect(),
            _ => vec![step],
        }
    }
    // A part that cannot be described becomes null, which no test accepts.
    let describe = |part| serde_json::to_value(part).unwrap_or_default();
    part.map_or_else(Vec::new, |part| flatten(describe(part), sequence_key))
}

pub(super) fn kind(step: &Value) -> &str {
    step["type"].as_str().unwrap_or("unknown")
}

/// What is wrong with a step, if it is something that makes the library panic.
pub(super) fn fatal_flaw(step: &Value) -> Option<String> {
    match kind(step) {
        "Precompiled" => {
            let error = serde_json::from_str::<Precompiled>(&step.to_string()).err()?;
            Some(format!("Precompiled: {error}"))
        }
        "FixedLength" if step["length"] == 0 => Some("FixedLength: the length is 0".to_owned()),
        _ => None,
    }
}
