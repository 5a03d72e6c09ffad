//! The `tokenizers` crate as an [`Engine`].

use std::panic::{self, AssertUnwindSafe};

use core_tensor::{Error, Result};
use tokenizers::{Model, OffsetReferential, OffsetType, PreTokenizer};

use super::engine::{Engine, Segment};

impl Engine for tokenizers::Tokenizer {
    fn encode(&self, text: &str, ids: &mut Vec<u32>) -> Result<()> {
        let encoding = guarded(|| self.encode_fast(text, false))?;
        ids.extend_from_slice(encoding.get_ids());
        Ok(())
    }

    fn segment(&self, text: &str) -> Result<Vec<Segment>> {
        let split = guarded(|| {
            let added = self.get_added_vocabulary();
            let mut split = added.extract_and_normalize(self.get_normalizer(), text);
            if let Some(pre_tokenizer) = self.get_pre_tokenizer() {
                pre_tokenizer.pre_tokenize(&mut split)?;
            }
            Ok(split)
        })?;
        let parts = split.get_splits(OffsetReferential::Normalized, OffsetType::None);
        let segments = parts.into_iter().map(|(word, _, tokens)| match tokens {
            Some(tokens) => Segment::Ids(tokens.iter().map(|token| token.id).collect()),
            None => Segment::Word(word.to_owned()),
        });
        Ok(segments.collect())
    }

    fn encode_word(&self, word: &str, ids: &mut Vec<u32>) -> Result<()> {
        let tokens = guarded(|| self.get_model().tokenize(word))?;
        ids.extend(tokens.iter().map(|token| token.id));
        Ok(())
    }

    fn has_id(&self, id: u32) -> bool {
        self.id_to_token(id).is_some()
    }
}

/// Calls into the library, which panics on flaws that cannot be seen beforehand, such as damage
/// inside a `Precompiled` normaliser's table.
pub(super) fn guarded<T>(call: impl FnOnce() -> tokenizers::Result<T>) -> Result<T> {
    let outcome = panic::catch_unwind(AssertUnwindSafe(call));
    outcome
        .unwrap_or_else(|_| Err("its file is inconsistent".into()))
        .map_err(|cause| Error::malformed(cause).context("the tokenizer failed"))
}
