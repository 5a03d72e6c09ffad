//! Plain values in a report. A graph may carry a whole PDB file, and a report lists 1,000 graphs.

use serde_json::Value as Json;

use crate::Value;

/// What the values of one sample may take in an indented report.
const SAMPLE_BYTES: usize = 32 << 10;
/// About what indentation and punctuation add to each value.
const LINE_BYTES: usize = 16;
const EXCERPT_CHARS: usize = 200;

/// The room that is left for values.
pub(super) struct Room(usize);

impl Room {
    pub(super) fn new() -> Self {
        Self(SAMPLE_BYTES)
    }

    /// The value if it fits, and otherwise the start of its text.
    pub(super) fn fit(&mut self, value: &Value) -> Result<Json, String> {
        match self.0.checked_sub(value.size(LINE_BYTES)) {
            Some(left) => {
                self.0 = left;
                Ok(value.to_json())
            }
            None => Err(match value.as_str() {
                Some(text) => excerpt(text, EXCERPT_CHARS),
                None => excerpt(&value.to_string(), EXCERPT_CHARS),
            }),
        }
    }
}

/// The text, with an ellipsis in place of all that follows its first `max_chars` characters.
pub(super) fn excerpt(text: &str, max_chars: usize) -> String {
    match text.char_indices().nth(max_chars) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
