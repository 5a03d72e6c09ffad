//! What this crate needs of a tokenizer library.

use core_tensor::Result;

/// A stretch of text once everything but the model has run.
#[derive(Clone, Debug)]
pub(super) enum Segment {
    /// Ids that are already known, such as an added token's.
    Ids(Vec<u32>),
    /// A pre-token, in the model's own spelling.
    Word(String),
}

/// A tokenizer that adds no special tokens, and neither truncates nor pads.
pub(super) trait Engine: Send + Sync {
    /// Appends the ids of a text.
    fn encode(&self, text: &str, ids: &mut Vec<u32>) -> Result<()>;

    /// The first half of `encode`: added tokens, normaliser and pre-tokenizer.
    fn segment(&self, text: &str) -> Result<Vec<Segment>>;

    /// The second half of `encode`: appends the model's ids for one pre-token.
    fn encode_word(&self, word: &str, ids: &mut Vec<u32>) -> Result<()>;

    fn has_id(&self, id: u32) -> bool;
}
